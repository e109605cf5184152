"""Collex's settings, on a data folder that belongs to this test run alone."""

import atexit
import os
import shutil
import tempfile
from types import BuiltinMethodType, FunctionType, MethodType

for name in list(os.environ):
    if name in ("DATABASE_URL", "REDIS_URL") or (
        name.startswith("COLLEX_") and not name.startswith("COLLEX_TEST_")
    ):
        del os.environ[name]

_folder = os.environ["COLLEX_DATA_DIR"] = tempfile.mkdtemp(prefix="collex-test-")
_owner = os.getpid()
atexit.register(lambda: os.getpid() == _owner and shutil.rmtree(_folder, ignore_errors=True))

# No test may reach for the published models. Nothing listens on this port.
os.environ["STANZA_RESOURCES_URL"] = "http://127.0.0.1:9"
os.environ["COLLEX_ENCODER"] = "none"
# Nor for any site but those that it starts itself, even with web access switched on.
os.environ["COLLEX_INTERNET"] = "off"
# As in the web server. Several threads would spin while other tests hold the cores.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from collex_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # Quick, and for tests only.


def _printable(value: object) -> object:
    if isinstance(value, MethodType | BuiltinMethodType | FunctionType):
        raise TypeError(f"A template prints {value.__qualname__} without calling it.")
    return value


TEMPLATES[0]["OPTIONS"]["finalize"] = _printable  # noqa: F405
