"""A large job is answered by a process of its own, which has low priority and lasts for that one request.

Threads share Python's interpreter lock, so seconds of work in one would slow every tap, and its memory would
stay taken. Starting a process costs most of a second, so a club of the usual size does without.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterable
from io import BytesIO
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import psutil
from django import db
from django.urls import Resolver404, resolve
from django.utils.translation import gettext

LARGE_UPLOAD_BYTES = 50_000
LARGE_LEAGUE_GAMES = 300

Answer = tuple[str, list[tuple[str, str]], bytes]


def with_large_jobs_apart(application: WSGIApplication) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not _is_large_job(environ):
            return application(environ, start_response)
        status, headers, content = _ask_a_child(environ)
        start_response(status, headers)
        return [content]

    return answer


def _is_large_job(environ: WSGIEnvironment) -> bool:
    from tracker.models import Match

    try:
        route = resolve(environ["PATH_INFO"])
        match environ["REQUEST_METHOD"], route.url_name, route.kwargs:
            case "POST", "league-import", _ if int(environ["CONTENT_LENGTH"]) > LARGE_UPLOAD_BYTES:
                return True
            case ("POST", "league-import", _) | (
                "GET",
                "league-export",
                {"name": "standings.xlsx" | "standings.png"},
            ):
                games = Match.objects.filter(league__slug=route.kwargs["slug"])
            case "POST", "site-member", {"member_id": member_id}:
                games = Match.objects.filter(league__members=member_id)
            case _:
                return False
        return games.count() > LARGE_LEAGUE_GAMES
    except (Resolver404, db.Error):
        # Django has an answer for either.
        return False


def _ask_a_child(environ: WSGIEnvironment) -> Answer:
    request = {name: value for name, value in environ.items() if isinstance(value, str)}
    # The child takes this thread's place among the database's connections.
    db.connection.close()
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((request, environ["wsgi.input"].read())),
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            check=True,
        )
    except (OSError, subprocess.CalledProcessError):
        advice = gettext(
            "The server could not finish this, perhaps for lack of memory. It was done whole or not at all: "
            "go back, see which, and try again."
        )
        return "503 Service Unavailable", [("Content-Type", "text/plain; charset=utf-8")], advice.encode()
    answer: Answer = pickle.loads(child.stdout)
    return answer


def _be_the_child() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)
    request, body = pickle.load(sys.stdin.buffer)
    from mib.wsgi import application

    head: list[object] = []

    def start_response(status: str, headers: list[tuple[str, str]], _error: Any = None, /) -> Any:
        head.extend((status, headers))

    content = b"".join(application(request | {"wsgi.input": BytesIO(body)}, start_response))
    db.connection.close()
    pickle.dump((*head, content), sys.stdout.buffer)


if __name__ == "__main__":
    _be_the_child()
