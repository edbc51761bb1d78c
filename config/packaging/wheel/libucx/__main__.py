"""Print the prefix, for a compiler's or pkg-config's search path."""

from . import get_prefix

print(get_prefix())
