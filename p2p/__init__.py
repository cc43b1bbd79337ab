"""A peer: its journal, its links, and the client API that the uis use. No name here is public."""

__all__: list[str] = []
