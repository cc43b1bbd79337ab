"""Messages and their translations, and how typed text is read. It knows no rules."""
