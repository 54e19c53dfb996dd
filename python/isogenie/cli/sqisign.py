"""`isogenie sqisign`."""

from typing import BinaryIO

import click

from .. import InputError
from ..sqisign import SQIsign
from .cases import backend_option
from .files import key_bytes, read

MAX_MESSAGE_BYTES = 1 << 30
SET_OF_KEY_SIZE = {83: "sqisign3-1", 129: "sqisign3-3", 169: "sqisign3-5"}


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
    pk = key_bytes("public key", key)
    signed = key_bytes("signature", signature)
    nearest = min(SET_OF_KEY_SIZE, key=lambda size: abs(size - len(pk)))
    scheme = SQIsign(SET_OF_KEY_SIZE[nearest] if name is None else name, backend)
    reason = scheme.why_invalid(pk, read("message", message, MAX_MESSAGE_BYTES), signed)
    if reason is not None:
        raise click.ClickException(f"invalid for {scheme.name}: {reason}")
    click.echo("valid")
