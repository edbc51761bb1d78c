"""What this wheel holds. 'make wheel' fills it in."""

VERSION: str = "@VERSION@"
# UCX's own, or empty if its source does not tell.
COMMIT: str = "@COMMIT@"
# In the order in which they are loaded.
LIBRARIES = "@LIBRARIES@".split()
