import asyncio
import socket

import pytest

from mib.windows import accept_patiently


def accepting(*outcomes):
    outcomes = list(outcomes)

    async def accept(_listener):
        if isinstance(outcome := outcomes.pop(0), OSError):
            raise outcome
        return outcome

    return accept


def test_phones_that_drop_off_while_connecting_do_not_keep_out_the_next():
    accept = accepting(OSError(64, "The network name is gone"), ConnectionResetError(), "a phone")
    with socket.socket() as listener:
        assert asyncio.run(accept_patiently(accept, listener)) == "a phone"


def test_a_closed_listener_is_not_tried_again():
    listener = socket.socket()
    listener.close()
    with pytest.raises(ConnectionAbortedError):
        asyncio.run(accept_patiently(accepting(ConnectionAbortedError(), "a phone"), listener))


def test_a_letter_that_the_code_page_lacks_stops_no_command(site, tmp_path):
    site.env["PYTHONIOENCODING"] = "cp1252"
    assert r"\u0141.zip" in site.run("backup", tmp_path / "Ł.zip")
