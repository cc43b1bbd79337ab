"""What a game is written in, how its rule set is found, and how a hand runs."""
