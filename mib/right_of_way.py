"""Inside one process only one thread runs Python at a time. This makes it a game's, as far as can be."""

import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

LONGEST_WAIT_SECONDS = 0.1
# After a tap, the next is likely within this time.
PLAYING_SECONDS = 120


class RightOfWay:
    def __init__(self) -> None:
        self._games, self._last_tap = 0, -math.inf
        self._clear = threading.Event()
        self._clear.set()

    def tables_are_playing(self) -> bool:
        return time.monotonic() - self._last_tap < PLAYING_SECONDS

    @contextmanager
    def for_a_game(self, *, is_tap: bool) -> Iterator[None]:
        """On the event loop, from a request's arrival to its answer."""
        if is_tap:
            self._last_tap = time.monotonic()
        self._games += 1
        self._clear.clear()
        try:
            yield
        finally:
            self._games -= 1
            if not self._games:
                self._clear.set()

    def giving_way(self, application: WSGIApplication) -> WSGIApplication:
        """Each request starts in a gap between those of games, if one comes soon."""

        def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            self._clear.wait(LONGEST_WAIT_SECONDS)
            return application(environ, start_response)

        return answer
