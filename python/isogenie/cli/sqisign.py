"""`isogenie sqisign`."""

import json
from typing import BinaryIO

import click

from .. import InputError, LimitError
from ..sqisign import SQIsign
from .cases import backend_option

MAX_FILE_BYTES = 1 << 16
MAX_MESSAGE_BYTES = 1 << 30
SET_OF_KEY_SIZE = {83: "sqisign3-1", 129: "sqisign3-3", 169: "sqisign3-5"}


def _read(what: str, file: BinaryIO, limit: int) -> bytes:
    data = bytearray()
    while chunk := file.read(1 << 20):
        data += chunk
        if len(data) > limit:
            raise LimitError(f"the {what} is larger than the limit of {limit} bytes")
    return bytes(data)


def _decode(what: str, file: BinaryIO) -> bytes:
    """Hexadecimal text if it is that, which no real key or signature happens to be; else raw bytes."""
    data = _read(what, file, MAX_FILE_BYTES)
    digits = "".join(data.decode(json.detect_encoding(data), errors="replace").split())
    try:
        return bytes.fromhex(digits.lower().removeprefix("0x"))
    except ValueError:
        if digits.isascii() and digits.isprintable():
            raise InputError(f"the {what} is text, but not pairs of hexadecimal digits") from None
        return data


@click.group()
def sqisign() -> None:
    """Verify SQIsign 3.0 signatures."""


@sqisign.command()
@click.argument("key", type=click.File("rb"))
@click.argument("message", type=click.File("rb"))
@click.argument("signature", type=click.File("rb"))
@click.option(
    "--set", "name", metavar="NAME", help="sqisign3-1, sqisign3-3 or sqisign3-5. Default: by the key's size."
)
@backend_option
def verify(
    key: BinaryIO, message: BinaryIO, signature: BinaryIO, name: str | None, backend: str | None
) -> None:
    """Verify that the file SIGNATURE signs the file MESSAGE under the public key in the file KEY.

    The key and the signature are hexadecimal text or raw bytes; the message is taken byte for byte. One file
    may be -, standard input. Prints "valid", or says why not and exits with 1.
    """
    if len({key, message, signature}) < 3:
        raise InputError("only one of the files may be standard input")
    pk, signed = _decode("public key", key), _decode("signature", signature)
    nearest = min(SET_OF_KEY_SIZE, key=lambda size: abs(size - len(pk)))
    scheme = SQIsign(SET_OF_KEY_SIZE[nearest] if name is None else name, backend)
    reason = scheme.why_invalid(pk, _read("message", message, MAX_MESSAGE_BYTES), signed)
    if reason is not None:
        raise click.ClickException(f"invalid for {scheme.name}: {reason}")
    click.echo("valid")
