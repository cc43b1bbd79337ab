"""The client API's errors. They are defined in common/, where the inner folders may import them."""

from p2p.common.errors import *  # noqa: F403
