"""The `dealerless` command. Its flags and JSON are public, and no name here is."""

__all__: list[str] = []
