"""The kernels, compiled on first use and cached on disk. Importing this loads numba."""

from inspect import getmembers, isfunction
from typing import Any

from numba import njit
from numba.extending import register_jitable

from engine.exact import kernels

# The kernels allocate nothing, so they can do without numba's reference counting, which would dominate them.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}

for _name, _helper in getmembers(kernels, isfunction):
    if _name.startswith("_"):
        register_jitable(forceinline=True, **_OPTIONS)(_helper)

sweep = njit(cache=True, nogil=True, **_OPTIONS)(kernels.sweep)
probe = njit(cache=True, nogil=True, **_OPTIONS)(kernels.probe)
