"""Input files, up to a limit on their size, and the keys and signatures in them."""

from typing import BinaryIO

from .. import LimitError
from .._core import _read_bytes

MAX_KEY_BYTES = 1 << 16


def read(what: str, file: BinaryIO, limit: int) -> bytes:
    data = bytearray()
    while chunk := file.read(1 << 20):
        data += chunk
        if len(data) > limit:
            raise LimitError(f"the {what} is larger than the limit of {limit} bytes")
    return bytes(data)


def read_key(what: str, file: BinaryIO) -> bytes:
    """The contents of a file that holds a key or a signature."""
    return read(f"file of the {what}", file, MAX_KEY_BYTES)


def key_bytes(what: str, file: BinaryIO) -> bytes:
    """The bytes that a file spells in hexadecimal, or else its raw ones."""
    return _read_bytes(what, read_key(what, file))
