"""Finds and loads UCX's libraries."""

import ctypes
import functools
import os
from pathlib import Path
from typing import List, Tuple

from ._build import LIBRARIES

_SWITCH = "RAPIDS_LIBUCX_PREFER_SYSTEM_LIBRARY"


def get_prefix() -> str:
    """Return the directory that holds UCX's bin, include and lib."""
    return str(Path(__file__).resolve().parent)


def load_library() -> List[ctypes.CDLL]:
    """Load libucs, libucs_signal, libuct and libucp, and return them in that order.

    Call it before importing a module that links UCX. With
    RAPIDS_LIBUCX_PREFER_SYSTEM_LIBRARY=true it takes the system's UCX, if there is one.
    """
    return list(_load_once())


@functools.lru_cache(maxsize=None)
def _load_once() -> Tuple[ctypes.CDLL, ...]:
    if _prefers_system() and _system_has_ucx():
        return _open_each("")
    directory = os.path.join(get_prefix(), "lib")
    _refuse_second_copy(directory)
    return _open_each(directory)


def _prefers_system() -> bool:
    value = os.environ.get(_SWITCH, "").strip().lower()
    if value not in ("true", "1", "yes", "on", "false", "0", "no", "off", ""):
        raise ValueError(f"{_SWITCH} is {value!r}; set it to true or false")
    return value in ("true", "1", "yes", "on")


def _system_has_ucx() -> bool:
    # Only the first decides, so that two builds are never mixed.
    try:
        ctypes.CDLL(LIBRARIES[0], os.RTLD_LOCAL)
    except OSError:
        return False
    return True


def _open_each(directory: str) -> Tuple[ctypes.CDLL, ...]:
    return tuple(ctypes.CDLL(os.path.join(directory, name), os.RTLD_LOCAL) for name in LIBRARIES)


def _refuse_second_copy(directory: str) -> None:
    """The loader would bind our libucp to a libucs of that name which is already loaded."""
    try:
        loaded = ctypes.CDLL(LIBRARIES[0], os.RTLD_NOLOAD)
    except OSError:
        return
    try:
        if ctypes.CDLL(os.path.join(directory, LIBRARIES[0]), os.RTLD_NOLOAD)._handle == loaded._handle:
            return
    except OSError:
        pass
    raise OSError(
        "another UCX is already loaded in this process; call libucx.load_library() "
        f"before importing what loaded it, such as mpi4py, or set {_SWITCH}=true to use that one"
    )
