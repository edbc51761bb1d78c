"""What this wheel holds. 'make wheel' fills it in."""

VERSION: str = "@VERSION@"
# In the order in which they are loaded.
LIBRARIES = "@LIBRARIES@".split()
