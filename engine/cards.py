"""The three names that everything else is written in."""

Seat = int  # From 1.
Card = int  # A handle: it names one card and says nothing of its face. Never reused within a hand.
Face = str  # As people type it: "AS", "9", "royal-bat".
