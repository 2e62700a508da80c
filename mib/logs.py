import logging
import re

# A link's token, whole or cut short, and any other long path segment that may be a secret.
SECRET = re.compile(r"[0-9a-fA-F]{16,}|(?<=/)[\w:-]{24,}(?![\w:.-])")


class LinkHidingFormatter(logging.Formatter):
    """A link is a key to its game, so none may reach a log, even inside a traceback."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRET.sub("[hidden]", super().format(record))
