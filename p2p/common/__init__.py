"""The types and helpers that every folder of p2p/ uses. It imports none of them."""
