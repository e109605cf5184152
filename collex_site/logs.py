"""Keeps secrets out of the logs, whichever library writes the line."""

import logging
import re

_SECRETS = re.compile(
    r"(?<=api_key=)[^&\s'\"]+|collex(?:_|%5F)[0-9a-f]{16,}|(?<=/accounts/setup/)[^\s'\"]+"
    r"|(?<=/accounts/reset/)[^\s'\"]+",
    re.IGNORECASE,
)


class Discreet(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%F %T")

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub("[hidden]", super().format(record))
