"""Scratch PostgreSQL servers and databases. As a program, runs a command with TEST_DATABASE_URL set."""

import contextlib
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.site import free_port

HOW_TO_GET_IT = "No PostgreSQL server programs. Run `apt install postgresql`, or put initdb on the PATH."


def connect(url, **options):
    # Windows on ARM has no driver, and must still run the other tests.
    import psycopg

    return psycopg.connect(url, **options)


def find_programs():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return initdb and Path(initdb).resolve().parent


class Postgres:
    """A server on loopback that lasts for a `with` block."""

    def __init__(self, *, durable=False):
        # Only a power cut or a benchmark can tell whether the disk was waited for.
        self._fsync = "on" if durable else "off"

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="mib-postgres-"))
        self.port = free_port()
        password = secrets.token_hex(12)
        self.url = f"postgres://mib:{password}@127.0.0.1:{self.port}/postgres"
        (self.folder / "password").write_text(password)
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "-U", "mib", "--pwfile=password", "-A", "md5", "-E", "UTF8", "--locale=C", "-N")
        self.start()
        return self

    def __exit__(self, *_):
        with contextlib.suppress(subprocess.CalledProcessError):
            self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", f"{options} -c fsync={self._fsync}")

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, program, *words):
        command = [find_programs() / program, "-D", self.folder / "data", *words]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True, stdout=subprocess.DEVNULL)


@contextlib.contextmanager
def any_server(*, durable=False):
    """The URL of the server in TEST_DATABASE_URL, or else of a new one."""
    if url := os.environ.get("TEST_DATABASE_URL"):
        yield url
    else:
        with Postgres(durable=durable) as server:
            yield server.url


@contextlib.contextmanager
def scratch_database(server_url, copy_of=""):
    """The URL of a new database on that server, empty or a copy. With no server, "" (SQLite)."""
    if not server_url:
        yield ""
        return
    name = f"mib_scratch_{secrets.token_hex(6)}"
    with connect(server_url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {urlsplit(copy_of).path[1:] or 'template1'}")
    try:
        yield urlsplit(server_url)._replace(path=name).geturl()
    finally:
        with connect(server_url, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def is_available():
    return bool(os.environ.get("TEST_DATABASE_URL") or find_programs())


if __name__ == "__main__":
    if not is_available():
        sys.exit(HOW_TO_GET_IT)
    with any_server() as url:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": url}))
