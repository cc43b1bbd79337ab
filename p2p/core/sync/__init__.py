"""What peers send each other: entries, statuses, chat, and whatever one of them has missed. See gossip.py."""
