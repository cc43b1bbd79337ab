"""What every ui shares at a table: requests, questions, news, the night's scores, and their sentences."""
