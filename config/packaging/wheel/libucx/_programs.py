"""The console scripts: each attribute of this module starts UCX's program of that name."""

import os
import signal
import sys
from typing import Callable, NoReturn

from . import get_prefix


def __getattr__(name: str) -> Callable[[], NoReturn]:
    program = os.path.join(get_prefix(), "bin", name)
    if not os.path.isfile(program):
        raise AttributeError(name)

    def run() -> NoReturn:
        # Python ignores these, and the program would inherit that.
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.execv(program, [program, *sys.argv[1:]])

    return run
