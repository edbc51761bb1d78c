"""UCX, the communication library, for extension modules that link it."""

from ._build import COMMIT, VERSION
from .load import get_prefix, load_library

__all__ = ["__git_commit__", "__version__", "get_prefix", "load_library"]
__git_commit__ = COMMIT
__version__ = VERSION
