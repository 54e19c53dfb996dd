"""One case: its keys, its values and its field."""

import builtins
import json
import re
from dataclasses import dataclass
from functools import lru_cache
from os.path import commonprefix
from typing import Any

from .. import GF, Embedding, InputError, MismatchError
from .._core import word

FIELD_KEYS = "p", "extension", "nonresidue", "modulus"


@dataclass
class Case:
    """One case, with its keys in lower case."""

    label: str
    values: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        if key.lower() not in self.values:
            raise InputError(f'the case has no "{key}"')
        return self.get(key)

    def has(self, key: str) -> bool:
        return self.values.get(key.lower()) is not None

    def get(self, key: str, default: Any = None) -> Any:
        value = self.values.get(key.lower())
        if _holds(bool, value):
            raise InputError(f'"{key}" holds true or false in place of a number')
        if _holds(float, value):
            raise InputError(
                f'"{key}" holds a float, which may have lost digits; write an integer or a string'
            )
        if _holds(dict | InputError, value):
            raise InputError(f'"{key}" holds an object in place of a number')
        return default if value is None else value

    def list(self, key: str) -> builtins.list[Any]:
        value = self.get(key, [])
        if not isinstance(value, list):
            raise InputError(f'"{key}" must be a list')
        return value

    def part(self, key: str) -> "Case | None":
        """The object under a key, if there is one."""
        value = self.values.get(key)
        if isinstance(value, InputError):
            raise value
        return Case(self.label, value) if isinstance(value, dict) else None

    def refuse_near_misses(self, keys: tuple[str, ...]) -> None:
        """A misspelt optional key would be ignored, and its default would change the answer."""
        for key in self.values:
            _refuse_near_miss(key, keys)

    def field(self, default_degree: int, backend: str | None) -> GF:
        """The field that the case's own keys describe, or else its object "field"."""
        if (part := self.part("field")) is None or self.has("p") and not part.has("p"):
            return self._own_field(default_degree, backend)
        part.refuse_near_misses(FIELD_KEYS)
        field = part._own_field(default_degree, backend)
        own = {key: self.values[key] for key in FIELD_KEYS if self.has(key) and not self.part(key)}
        if own and Case(self.label, part.values | own)._own_field(default_degree, backend) != field:
            raise InputError(f'"field" and "{next(iter(own))}" describe different fields')
        return field

    def _own_field(self, default_degree: int, backend: str | None) -> GF:
        degree = None if self.part("extension") else self.get("extension")
        description = self["p"], degree, self.get("nonresidue")
        if not all(isinstance(part, int | str | None) for part in description):
            raise InputError('"p", "extension" and "nonresidue" must be integers or expressions')
        if (modulus := self.get("modulus")) is None:
            return _field(self["p"], default_degree if degree is None else degree, description[2], backend)
        if self.has("nonresidue"):
            raise InputError('give a "modulus" or a "nonresidue", not both')
        if isinstance(modulus, list) and all(isinstance(item, int | str) for item in modulus):
            modulus = tuple(modulus)
        if not isinstance(modulus, tuple | str):
            raise InputError('"modulus" must be a list of integers, lowest first, or text such as "t^2 + 2"')
        return _field_with_modulus(self["p"], degree, modulus, backend)

    def embedding(self, field: GF, backend: str | None) -> Embedding | None:
        """The embedding in the field that an object "extension" describes, if there is one."""
        if (part := self.part("extension")) is None:
            if self.has("embedding"):
                raise InputError('"embedding" needs an "extension" that is an object with a "modulus"')
            return None
        part.refuse_near_misses(FIELD_KEYS)
        if not part.values.keys() & {"modulus", "nonresidue", "extension"}:
            raise InputError('an "extension" that is an object needs a "modulus"')
        larger = Case(self.label, {"p": field.characteristic()} | part.values)._own_field(2, backend)
        if larger.characteristic() != field.characteristic() or larger.degree() % field.degree():
            raise MismatchError(f"{larger} is no extension of {field}")
        return field.hom([self["embedding"] if field.degree() > 1 else self.get("embedding", 1)], larger)


def is_near(key: str, known: str) -> bool:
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
    if key not in map(str.lower, keys):
        for known in keys:
            if is_near(key, known):
                raise InputError(f'the key {json.dumps(key[:40])} is unknown; did you mean "{known}"?')


def _holds(kind: Any, value: Any) -> bool:
    level = [value]
    while level and not any(isinstance(item, kind) for item in level):
        level = [item for items in level if isinstance(items, list) for item in items]
    return bool(level)


@lru_cache(maxsize=8)
def _field(p: int | str, degree: int | str, nonresidue: int | str | None, backend: str | None) -> GF:
    # Elements in a file must not depend on a modulus that the file does not state.
    if (degree := word("the extension degree", degree)) > 2:
        raise InputError(f'without a "modulus" the extension degree must be 1 or 2, not {degree}')
    field = GF(p, degree, nonresidue=nonresidue, backend=backend)
    if degree == 2 and nonresidue is None and field.gen() ** 2 != field(-1):
        raise InputError(
            "p = 1 mod 4, so i^2 = -1 does not define Fp2; "
            f"give a non-square as nonresidue=, for example {field.gen() ** 2}"
        )
    return field


def generator_name(modulus: object) -> str | None:
    """The variable of a modulus in text, unless that is x, which stays the variable of polynomials."""
    found = isinstance(modulus, str) and re.search(r"\b[A-Za-z][A-Za-z0-9_]*", modulus)
    return found[0] if found and found[0].lower() != "x" else None


@lru_cache(maxsize=8)
def _field_with_modulus(
    p: int | str, degree: int | str | None, modulus: str | tuple[int | str, ...], backend: str | None
) -> GF:
    field = GF(p, 1, backend=backend).extension(modulus, generator_name(modulus))
    if degree is not None and word("the extension degree", degree) != field.degree():
        raise InputError(f'"extension" is {degree}, but "modulus" has the degree {field.degree()}')
    return field
