"""How kernels are compiled: without the GIL, without fastmath, and cached on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function of arrays."""
    return _compiled(function)


def lean_kernel(function: Function) -> Function:
    """Compile a function that creates no array, and so needs no atomic reference counts."""
    return _compiled(function, _nrt=False)


def inlined(function: Function) -> Function:
    """Compile a few lines of arithmetic that only kernels call, so that their loops vectorise."""
    return _compiled(function, _nrt=False, forceinline=True, no_cpython_wrapper=True)


def compile_for(function: Any, *arguments: Any) -> None:
    """Compile a kernel for arguments like these without running it, unless that is done."""
    if not function.overloads:
        function.compile(tuple(map(numba.typeof, arguments)))


def _compiled(function: Function, **options: bool) -> Function:
    compile_with = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
    try:
        return cast(Function, numba.njit(cache=True, **compile_with)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return cast(Function, numba.njit(**compile_with)(function))
