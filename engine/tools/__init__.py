"""For those who write or learn a game: a plain dealer, checks, scenarios and lessons."""
