"""What a player is asked, and what each answer does. It has no screen: the uis in cli/ui only show it."""
