"""Input files, up to a limit on their size, and the keys and signatures in them."""

import json
from typing import BinaryIO

from .. import InputError, LimitError

MAX_KEY_BYTES = 1 << 16


def read(what: str, file: BinaryIO, limit: int) -> bytes:
    data = bytearray()
    while chunk := file.read(1 << 20):
        data += chunk
        if len(data) > limit:
            raise LimitError(f"the {what} is larger than the limit of {limit} bytes")
    return bytes(data)


def read_key(what: str, file: BinaryIO) -> tuple[bytes, str]:
    """A file as bytes and as text."""
    data = read(f"file of the {what}", file, MAX_KEY_BYTES)
    return data, data.decode(json.detect_encoding(data), errors="replace")


def key_bytes(what: str, data: bytes, text: str) -> bytes:
    """The bytes that the text spells in hexadecimal, or else the raw ones.

    No message quotes the file, which may be secret.
    """
    digits = "".join(text.split())
    try:
        return bytes.fromhex(digits.lower().removeprefix("0x"))
    except ValueError:
        if digits.isascii() and digits.isprintable():
            raise InputError(f"the {what} is text, but not pairs of hexadecimal digits") from None
        return data
