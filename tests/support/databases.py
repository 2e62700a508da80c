import contextlib
import secrets
from urllib.parse import urlsplit

import psycopg


@contextlib.contextmanager
def scratch_database(server_url):
    """The URL of a new, empty database on that PostgreSQL server. With no server, "" (SQLite)."""
    if not server_url:
        yield ""
        return
    name = f"mib_scratch_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server_url)._replace(path=name).geturl()
    finally:
        with psycopg.connect(server_url, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
