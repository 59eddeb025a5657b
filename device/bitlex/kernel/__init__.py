"""The hot paths in C, each beside a numpy twin that defines its result."""

import ctypes
import os
from functools import cache
from pathlib import Path

from bitlex.errors import warn


@cache
def library() -> ctypes.CDLL | None:
    """The compiled kernels, or None where the numpy twins must serve.

    ctypes releases the GIL around each call. `BITLEX_KERNEL=numpy` turns the library off.
    """
    if os.environ.get("BITLEX_KERNEL") == "numpy":
        return None
    cause = "it was not compiled at install time"
    for path in sorted(Path(__file__).parent.glob("_native*")):
        try:
            return ctypes.CDLL(str(path))
        except OSError as error:
            cause = str(error)
    warn(
        f"using the slower numpy path, because the C kernel did not load ({cause}); "
        "install a C compiler, then reinstall bitlex"
    )
    return None
