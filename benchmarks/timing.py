"""Times one call."""

from time import perf_counter


def timed(work):
    """Return the seconds that a call took, and its result."""
    began = perf_counter()
    result = work()
    return perf_counter() - began, result


def milliseconds(work):
    return 1000 * timed(work)[0]
