"""Phones without a browser. The HTTP client is tiny, so that 400 of them leave the CPU to the server."""

import asyncio
import gzip
import re
import secrets
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

PATIENCE_SECONDS = 60
# What a request raises when its server goes away.
CUT_OFF = (ConnectionError, asyncio.IncompleteReadError)


@dataclass
class Reply:
    status: int
    headers: dict
    body: bytes

    @cached_property
    def text(self):
        return (gzip.decompress(self.body) if "content-encoding" in self.headers else self.body).decode()

    def __repr__(self):
        return f"{self.status}: {self.text}"

    @property
    def revision(self):
        return int(re.search(r'data-revision="(\d+)"', self.text)[1])


def new_key():
    return secrets.token_hex(12)


class Phone:
    """One browser on a server at 127.0.0.1: its cookies, and a connection that it keeps open."""

    def __init__(self, port):
        self.port = port
        self.cookies = {}
        self.has_script = True
        self._connection = None

    async def get(self, path, headers=None):
        return await self._exchange("GET", path, headers or {})

    async def post(self, path, *, drop_reply=False, **form):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        if self.has_script:
            headers["HX-Request"] = "true"
        body = urlencode(form | {"csrfmiddlewaretoken": self.cookies["csrftoken"]})
        return await self._exchange("POST", path, headers, body, drop_reply)

    async def tap(self, token, do, key=None, **more):
        return await self.post(f"/g/{token}/", do=do, key=key or new_key(), **more)

    async def refresh(self, token, revision):
        return await self.get(f"/g/{token}/", {"HX-Request": "true", "X-Revision": revision})

    async def revisions(self, key, kind="play"):
        """What a live stream announces."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write(self._request("GET", f"/live/{kind}/{key}", {}, ""))
            status, _headers = await self._read_head(reader)
            assert status == 200, status
            while chunk := await _read_chunk(reader):
                for revision in re.findall(rb"data: (\d+)", chunk):
                    yield int(revision)
        finally:
            writer.close()

    def hang_up(self):
        if self._connection:
            self._connection[1].close()
        self._connection = None

    async def _exchange(self, method, path, headers, body="", drop_reply=False):
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                if not self._connection or self._connection[0].at_eof():
                    self.hang_up()
                    self._connection = await asyncio.open_connection("127.0.0.1", self.port)
                reader, writer = self._connection
                writer.write(self._request(method, path, headers, body))
                if drop_reply:
                    await asyncio.sleep(0.002)
                    return self.hang_up()
                return await self._read_reply(reader)
        except BaseException:
            self.hang_up()
            raise

    def _request(self, method, path, headers, body):
        usual = {
            "Host": f"127.0.0.1:{self.port}",
            "Accept-Encoding": "gzip",
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
            "Content-Length": len(body),
        }
        lines = [f"{name}: {value}" for name, value in (usual | headers).items()]
        return "\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", body]).encode()

    async def _read_head(self, reader):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
        headers = {}
        for name, _colon, value in (line.partition(": ") for line in lines):
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                self.cookies.update([value.partition(";")[0].split("=", 1)])
        return int(first.split()[1]), headers

    async def _read_reply(self, reader):
        status, headers = await self._read_head(reader)
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        if headers.get("transfer-encoding") == "chunked":
            while chunk := await _read_chunk(reader):
                body += chunk
        if headers.get("connection") == "close":
            self.hang_up()
        return Reply(status, headers, body)


async def _read_chunk(reader):
    size = int(await reader.readuntil(b"\r\n"), 16)
    return (await reader.readexactly(size + 2))[:-2]
