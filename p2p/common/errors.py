"""What the client API raises. Each message is a sentence for a player, with the cause and the next step."""


class TableError(Exception):
    pass


class Refused(TableError):
    """The request makes no sense now. Nothing has changed."""


class Unreachable(TableError):
    """The table can't be reached, or won't let this peer in."""


class NeedsCode(Unreachable):
    """The table is private, and the code is missing or wrong."""


class ProfileError(TableError):
    """The profile is in use, or can't be read or written."""
