import logging
import os
import sqlite3
import sys
from contextlib import closing

import pytest

from mib import config
from mib.logs import LinkHidingFormatter
from tracker.models.tokens import new_token
from tracker.rules.text import Refusal


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("https://mib.example.org", "https://mib.example.org"),
        (" HTTPS://Mib.Example.org:443/ ", "https://mib.example.org"),
        ("https://example.org:8443/", "https://example.org:8443"),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("https://zoë.example", "https://xn--zo-ija.example"),
    ],
)
def test_the_site_address_is_spelled_as_browsers_spell_it(monkeypatch, typed, understood):
    monkeypatch.setenv("MIB_URL", typed)
    assert str(config.public_address()) == understood


@pytest.mark.parametrize(
    "typed",
    ["example.org", "ftp://example.org", "https://", "https://a.org/mib", "https://a.org:x", "http://a..b"],
)
def test_a_bad_site_address_is_refused_with_an_example(monkeypatch, typed):
    monkeypatch.setenv("MIB_URL", typed)
    with pytest.raises(Refusal, match=r"MIB_URL .* such as https://"):
        config.public_address()


@pytest.mark.parametrize(
    "url", ["mysql://u:hunter2@h/d", "hunter2", "postgres://u:hunter2/x@h:y/d", "sqlite://:memory:"]
)
def test_a_bad_database_url_is_refused_without_its_password(monkeypatch, tmp_path, url):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(Refusal, match="DATABASE_URL must look like") as refused:
        config.database(tmp_path)
    assert "hunter2" not in str(refused.value)


def test_a_database_url_keeps_its_own_options(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "postgresql://u:a%2Fb@db/mib?sslmode=require")
    database = config.database(tmp_path)
    assert database["PASSWORD"] == "a/b"
    assert database["OPTIONS"].items() >= {"connect_timeout": 5, "sslmode": "require"}.items()


def test_sqlite_waits_for_the_disk_even_on_macos(tmp_path):
    with closing(sqlite3.connect(tmp_path / "any.sqlite3")) as database:
        database.executescript(config.database(tmp_path)["OPTIONS"]["init_command"])
        chosen = [database.execute(f"PRAGMA {name}").fetchone() for name in ("synchronous", "fullfsync")]
    assert chosen == [(2,), (1,)]


def test_a_mistyped_switch_is_not_taken_for_off(monkeypatch):
    monkeypatch.setenv("MIB_ORGANISERS_ONLY", "ture")
    with pytest.raises(Refusal, match="Set it to 1 or 0"):
        config.flag("MIB_ORGANISERS_ONLY")


def test_the_key_is_made_once_and_never_silently_replaced(tmp_path):
    key = config.secret_key(tmp_path)
    assert config.secret_key(tmp_path) == key
    if os.name == "posix":
        assert (tmp_path / "secret-key").stat().st_mode & 0o077 == 0
    (tmp_path / "secret-key").write_text("")
    with pytest.raises(Refusal, match="unreadable or damaged"):
        config.secret_key(tmp_path)


def test_links_are_hidden_in_log_lines_and_tracebacks():
    token = new_token()
    try:
        raise KeyError(token)
    except KeyError:
        paths = (f"/g/{token}/", f"/w/{token[:-3]}")
        record = logging.LogRecord("", logging.ERROR, "", 0, "%s %s", paths, sys.exc_info())
    text = LinkHidingFormatter().format(record)
    assert text.startswith("/g/[hidden]/ /w/[hidden]\n")
    assert text.endswith("KeyError: '[hidden]'")
    assert "test_config.py" in text


def test_without_its_driver_postgres_is_refused_in_a_sentence_and_sqlite_works(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.setenv("DATABASE_URL", "postgres://mib@127.0.0.1/mib")
    with pytest.raises(Refusal, match=r"no driver.*unset DATABASE_URL"):
        config.database(tmp_path)
    monkeypatch.delenv("DATABASE_URL")
    assert config.database(tmp_path)["ENGINE"].endswith("sqlite3")
