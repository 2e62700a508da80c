"""An event loop that keeps listening on Windows.

Python's own closes the listening socket after any failed accept, such as a phone that drops off the Wi-Fi
while it connects. Its other loop does not, but holds only about 500 sockets.
"""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import TypeVar

Accepted = TypeVar("Accepted")
# So that a lasting failure does not take a whole core.
PAUSE_SECONDS = 0.01


async def accept_patiently(
    accept: Callable[[socket.socket], Awaitable[Accepted]], listener: socket.socket
) -> Accepted:
    while True:
        try:
            return await accept(listener)
        except OSError:
            if listener.fileno() == -1:
                raise
            await asyncio.sleep(PAUSE_SECONDS)


if sys.platform == "win32":

    class PatientProactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[tuple[socket.socket, object]]:
            return asyncio.ensure_future(accept_patiently(super().accept, listener))

    def new_loop() -> asyncio.AbstractEventLoop:
        return asyncio.ProactorEventLoop(PatientProactor())
