"""Dataclasses of arrays, packed into bytes for PostgreSQL, or taken apart for the cache's files."""

import struct
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_type_hints

import blosc
import numpy as np
import orjson
import pyarrow as pa

from corpora.base.arrays import Array, Strings, buffers_of, strings_from_buffers
from corpora.base.errors import UserError

FORMAT = 1
_HEAD = struct.Struct("<HI")

T = TypeVar("T")

# Callers bring their own threads.
blosc.set_nthreads(1)
blosc.set_releasegil(True)


def compress(array: Array, codec: str = "zstd") -> bytes:
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    return blosc.compress(data.data, array.itemsize, clevel=1, cname=codec)


def decompress(data: bytes | memoryview, dtype: Any) -> Array:
    return np.frombuffer(blosc.decompress(data), dtype)


def flatten(record: Any, prefix: str = "") -> dict[str, Any]:
    """Every field as an array or a JSON value, under a dotted name."""
    flat: dict[str, Any] = {}
    for field in fields(record):
        name, value = prefix + field.name, getattr(record, field.name)
        if is_dataclass(value):
            flat |= flatten(value, f"{name}.")
        elif isinstance(value, pa.StringArray):
            flat[f"{name}.bounds"], flat[f"{name}.data"] = buffers_of(value)
        else:
            flat[name] = value
    return flat


_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def restore(kind: type[T], flat: dict[str, Any], prefix: str = "") -> T:
    values = {}
    for field, hint in _hints(kind).items():
        name = prefix + field
        if isinstance(hint, type) and is_dataclass(hint):
            values[field] = restore(hint, flat, f"{name}.")
        elif hint is Strings:
            values[field] = strings_from_buffers(flat[f"{name}.bounds"], flat[f"{name}.data"])
        elif name in flat or not hasattr(kind, field):  # A field with a default may be younger than the data.
            values[field] = flat[name]
    return kind(**values)


def split(record: Any) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays, and the other values."""
    flat = flatten(record)
    arrays = {name: value for name, value in flat.items() if isinstance(value, np.ndarray)}
    return arrays, {name: value for name, value in flat.items() if name not in arrays}


def pack(record: Any) -> bytes:
    arrays, values = split(record)
    blobs = [compress(array) for array in arrays.values()]
    layout = [
        (name, array.dtype.str, array.shape, len(blob))
        for (name, array), blob in zip(arrays.items(), blobs, strict=True)
    ]
    header = orjson.dumps([layout, values])
    return b"".join([_HEAD.pack(FORMAT, len(header)), header, *blobs])


def unpack(kind: type[T], data: bytes | memoryview) -> T:
    version, header_size = _HEAD.unpack_from(data)
    if version > FORMAT:
        raise UserError("This data was stored by a newer Collex. Upgrade Collex to open it.")
    view, at = memoryview(data), _HEAD.size + header_size
    layout, flat = orjson.loads(view[_HEAD.size : at])
    for name, dtype, shape, size in layout:
        flat[name] = decompress(view[at : at + size], dtype).reshape(shape)
        at += size
    return restore(kind, flat)
