"""Files of cases: reading them, running each, and printing the answers."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from os.path import commonprefix
from typing import Any, BinaryIO

import click

from .. import GF, FieldElement, InputError, IsogenieError, LimitError, backends
from .files import read

MAX_FILE_BYTES = 256 << 20
# Finding the line of a JSON error takes time in proportion to the file.
MAX_MALFORMED = 1000

backend_option = click.option(
    "--backend", metavar="NAME", help=f"One of {', '.join(backends())}. Default: the fastest."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON a case.")

Answer = dict[str, Any]


@dataclass
class Case:
    """One case, with its keys in lower case."""

    label: str
    values: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        if key.lower() not in self.values:
            raise InputError(f'the case has no "{key}"')
        return self.get(key)

    def get(self, key: str, default: Any = None) -> Any:
        value = self.values.get(key.lower())
        if _holds(bool, value):
            raise InputError(f'"{key}" holds true or false in place of a number')
        if _holds(float, value):
            raise InputError(
                f'"{key}" holds a float, which may have lost digits; write an integer or a string'
            )
        return default if value is None else value

    def list(self, key: str) -> list[Any]:
        value = self.get(key, [])
        if not isinstance(value, list):
            raise InputError(f'"{key}" must be a list')
        return value

    def field(self, degree: Any, backend: str | None) -> GF:
        description = self["p"], degree, self.get("nonresidue")
        if not all(isinstance(part, int | str | None) for part in description):
            raise InputError('"p", "extension" and "nonresidue" must be integers or expressions')
        return _field(*description, backend)


def _is_near(key: str, known: str) -> bool:
    """Whether the key is the known one but for separators and slips.

    A slip is a letter that is added, dropped, changed, or exchanged with the next. A key of up to 3 letters
    may have none, one of up to 8 may have one, and a longer one two.
    """

    def within(a: str, b: str, slips: int) -> bool:
        same = len(commonprefix([a, b]))
        a = a[same:]
        b = b[same:]
        rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:]), (a[1:2] + a[:1] + a[2:], b)]
        return a == b or slips > 0 and any(within(*rest, slips - 1) for rest in rests)

    words = re.findall(r"[^\W_]+", key)
    if len(words) > 1 and known.lower() in words:
        return False  # "kernel_y" is another thing than "kernel".
    letters = "".join(words)
    wanted = known.lower().replace("_", "")
    slips = (len(wanted) > 3) + (len(wanted) > 8)
    return abs(len(letters) - len(wanted)) <= slips and within(letters, wanted, slips)


@lru_cache(maxsize=256)
def _refuse_near_miss(key: str, keys: tuple[str, ...]) -> None:
    """A misspelt optional key would be ignored, and its default would change the answer."""
    if key not in map(str.lower, keys):
        for known in keys:
            if _is_near(key, known):
                raise InputError(f'the key {json.dumps(key[:40])} is unknown; did you mean "{known}"?')


def _holds(kind: type, value: Any) -> bool:
    level = [value]
    while level and not any(isinstance(item, kind) for item in level):
        level = [item for items in level if isinstance(items, list) for item in items]
    return bool(level)


@lru_cache(maxsize=8)
def _field(p: int | str, degree: int | str, nonresidue: int | str | None, backend: str | None) -> GF:
    field = GF(p, degree, nonresidue=nonresidue, backend=backend)
    # Elements in a file must not depend on a modulus that the file does not state.
    if field.degree() > 2:
        raise InputError(f"the extension degree must be 1 or 2, not {field.degree()}")
    if field.degree() == 2 and nonresidue is None and field.gen() ** 2 != -1:
        raise InputError(
            "p = 1 mod 4, so i^2 = -1 does not define Fp2; "
            f"give a non-square as nonresidue=, for example {field.gen() ** 2}"
        )
    return field


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any] | InputError:
    values: dict[str, Any] = {}
    for key, value in pairs:
        known = values.setdefault(key.strip().lower(), value)
        if known is not value and known != value:
            return InputError(f"the key {json.dumps(key)} is given twice, with different values")
    return values


def _integer(digits: str) -> int | str:
    """A long one stays text, which every number may be, since Python limits the digits that it converts."""
    return int(digits) if len(digits) < 600 else digits


def _documents(text: str) -> Iterator[Any]:
    """Each JSON value, or the error in its place. After one, reading goes on at a line that starts with {."""
    decoder = json.JSONDecoder(object_pairs_hook=_object, parse_int=_integer)
    position = malformed = 0
    while start := re.compile(r"[^\s\ufeff]").search(text, position):
        try:
            document, position = decoder.raw_decode(text, start.start())
            yield from document if isinstance(document, list) else [document]
        except (json.JSONDecodeError, RecursionError) as error:
            if (malformed := malformed + 1) > MAX_MALFORMED:
                raise LimitError(f"the file is malformed in more than {MAX_MALFORMED} places") from error
            yield InputError(f"malformed JSON: {error}")
            resume = re.compile(r"^\{", re.MULTILINE).search(text, start.end())
            position = resume.start() if resume else len(text)


def _read(file: BinaryIO) -> str:
    data = read("file", file, MAX_FILE_BYTES)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"the file is not Unicode text: {error}") from error


def _hexadecimal(element: FieldElement) -> str | list[str]:
    parts = [hex(part) for part in element.coefficients()]
    return parts[0] if len(parts) == 1 else parts


def run_cases(
    file: BinaryIO,
    as_json: bool,
    keys: Iterable[str],
    solve: Callable[[Case], Answer],
    describe: Callable[[Answer], list[str]],
) -> None:
    """Prints each case's answer or refusal, and exits with 1 if there was a refusal.

    `keys` are those that `solve` reads, beside the field's.
    """
    known = "id", "p", "extension", "nonresidue", *keys
    number = refused = 0
    for number, document in enumerate(_documents(_read(file)), 1):
        name = document.get("id") if isinstance(document, dict) else None
        name = (
            name if isinstance(name, str | int) or isinstance(name, float) and math.isfinite(name) else None
        )
        label = f"case {number}" if name is None else str(name)
        label = label if label.isprintable() else ascii(label)
        try:
            if not isinstance(document, dict):
                raise (
                    document
                    if isinstance(document, InputError)
                    else InputError("a case must be a JSON object")
                )
            for key in document:
                _refuse_near_miss(key, known)
            answer = solve(Case(label, document))
        except IsogenieError as error:
            answer, refused = {"error": str(error)}, refused + 1
        if as_json:
            click.echo(json.dumps({"id": name, **answer}, default=_hexadecimal))
        elif "error" in answer:
            click.echo(f"{label}: error: {answer['error']}", err=True)
        else:
            click.echo("\n  ".join([label, *describe(answer)]))
    if not number:
        raise InputError("the file holds no case")
    if refused:
        raise click.exceptions.Exit(1)
