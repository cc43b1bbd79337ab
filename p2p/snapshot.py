"""The client API's snapshot and events, defined in common/, where the inner folders may import them."""

from p2p.common.snapshot import *  # noqa: F403
