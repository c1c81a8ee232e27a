"""Loops over arrays, written once in plain Python and compiled by Numba when it pays.

Loading Numba takes longer than scoring a sentence, so a kernel is interpreted until it has been
given enough work. Kernels spell out their number types, so that both ways give the same bits.
"""

import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from reviewminer.messages import log

Function = TypeVar("Function", bound=Callable[..., Any])

_INTERPRETED_ELEMENTS = 4_000
_unregistered_helpers: list[Callable[..., Any]] = []
_lock = threading.Lock()


def helper(function: Function) -> Function:
    """Mark a function that kernels call."""
    _unregistered_helpers.append(function)
    return function


def kernel(function: Function) -> Function:
    """The size of the first argument, an array, is taken as the amount of work."""
    elements = 0

    @functools.wraps(function)
    def run(*arguments: Any) -> Any:
        nonlocal elements
        elements += arguments[0].size
        if elements > _INTERPRETED_ELEMENTS:
            return compiled(function)(*arguments)
        with np.errstate(over="ignore"):  # hashes wrap around on purpose
            return function(*arguments)

    return cast(Function, run)


def compiled(function: Function) -> Function:
    with _lock:
        from numba.extending import register_jitable

        while _unregistered_helpers:
            register_jitable(_unregistered_helpers.pop())
        return cast(Function, _dispatcher(function))


@functools.cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    import numba

    _announce_compiling()
    dispatcher = numba.njit(function, nogil=True, error_model="numpy")
    try:
        dispatcher.enable_caching()  # beside the source or, if that is read-only, in the user's cache
    except RuntimeError:
        log.debug("No folder can hold compiled code; set NUMBA_CACHE_DIR to keep it.")
    return dispatcher


@functools.cache
def _announce_compiling() -> None:
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, started: Any) -> None:
            is_ours = str(started.data["dispatcher"].__module__).startswith("reviewminer.")
            if is_ours and not self.announced:
                self.announced = True
                log.info("Compiling for this machine; this takes a few seconds, once.")

        def on_end(self, ended: Any) -> None:
            """Numba requires it, and there is nothing to add."""

    event.register("numba:compile", Announcer())
