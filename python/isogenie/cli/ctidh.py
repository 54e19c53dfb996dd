"""`isogenie ctidh`."""

import os
import re
import tempfile
from pathlib import Path
from typing import BinaryIO

import click

from .. import InputError, MismatchError
from ..ctidh import CTIDH, PrivateKey
from .cases import backend_option
from .files import key_bytes, read_key

DEFAULT_SET = "ctidh-512"
# A label without a version means the first.
LABEL = re.compile(r"\s*(ctidh-\d{3,4})\s+private\s+key\b(?:\s+v(\d{1,9})\b)?", re.IGNORECASE)

set_option = click.option(
    "--set",
    "name",
    metavar="NAME",
    help=f"ctidh-511, ctidh-512, ctidh-1024 or ctidh-2048. Default: the key file's, or else {DEFAULT_SET}.",
)
key_argument = click.argument("key", type=click.File("rb"))


def _private_key(file: BinaryIO, name: str | None, backend: str | None) -> tuple[CTIDH, PrivateKey]:
    data, text = read_key("private key", file)
    label = LABEL.match(text)
    if label and label[2] not in (None, "1"):
        raise InputError(f"the key file has the format v{label[2]}; this Isogenie reads the format v1")
    scheme = CTIDH(name or (label[1] if label else DEFAULT_SET), backend)
    if label and label[1].lower() != scheme.name:
        raise MismatchError(f"the private key is for {label[1].lower()}, not {scheme.name}")
    digits = text[label.end() :] if label else text
    return scheme, scheme.private_key(key_bytes("private key", data, digits))


def _create(path: Path, text: str) -> None:
    """Makes a whole file of mode 0600 or none at all. Unlike a rename, a link never replaces a file."""
    try:
        with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=".isogenie-") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
            os.link(file.name, path)
    except FileExistsError:
        raise InputError(f"{path} exists, and a key file is never overwritten") from None
    except OSError as error:
        raise InputError(f"cannot create {path}: {error.strerror}") from error


@click.group()
def ctidh() -> None:
    """Exchange keys with CTIDH, compatibly with highctidh.

    Keys are read as hexadecimal text or as raw bytes; - is standard input. The quantum security of ctidh-511
    and ctidh-512 is disputed.
    """


@ctidh.command()
@click.argument("key", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@set_option
@backend_option
def keygen(key: Path, name: str | None, backend: str | None) -> None:
    """Write a private key to the new file KEY, and print its public key."""
    if key == Path("-"):
        raise InputError("a private key is written to a file, never to standard output")
    scheme = CTIDH(name or DEFAULT_SET, backend)
    private_key = scheme.generate()
    public_key = private_key.public_key()
    _create(key, f"{scheme.name} private key v1\n{bytes(private_key).hex()}\n")
    click.echo(bytes(public_key).hex())


@ctidh.command()
@key_argument
@set_option
@backend_option
def public(key: BinaryIO, name: str | None, backend: str | None) -> None:
    """Print the public key of the private key in the file KEY."""
    click.echo(bytes(_private_key(key, name, backend)[1].public_key()).hex())


@ctidh.command()
@key_argument
@click.argument("peer", type=click.File("rb"))
@set_option
@backend_option
def exchange(key: BinaryIO, peer: BinaryIO, name: str | None, backend: str | None) -> None:
    """Print the secret shared by the private key in the file KEY and the public key in the file PEER."""
    scheme, private_key = _private_key(key, name, backend)
    data, text = read_key("public key", peer)
    if LABEL.match(text):
        raise InputError("PEER holds a private key, not a public key")
    public_key = scheme.public_key(key_bytes("public key", data, text))
    click.echo(private_key.exchange(public_key).hex())
