"""The client API's addresses. They are defined in common/, where the inner folders may import them."""

from p2p.common.address import *  # noqa: F403
