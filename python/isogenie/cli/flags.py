"""Flags whose values are lists, such as a curve's coefficients or a point, and the flags of a field."""

from typing import Any

import click

MAX_DEPTH = 64
_CLOSERS = {"(": ")", "[": "]"}


def _split(text: str) -> tuple[list[str], bool]:
    """The parts between the commas outside all brackets, and whether one pair holds all the text."""
    parts = [""]
    expected: list[str] = []
    outside = 0
    for character in text:
        outside += not expected
        if character in _CLOSERS:
            expected.append(_CLOSERS[character])
        elif character in ")]" and (not expected or expected.pop() != character):
            raise click.BadParameter(f"a {character} has no opening bracket")
        if len(expected) > MAX_DEPTH:
            raise click.BadParameter(f"the brackets are more than {MAX_DEPTH} levels deep")
        if character == "," and not expected:
            parts.append("")
        else:
            parts[-1] += character
    if expected:
        raise click.BadParameter(f"a {expected[-1]} is missing")
    return parts, outside == 1 and text[0] in _CLOSERS


def parse(text: str) -> Any:
    """Text as it would stand in a case: nested lists of expressions, with None for null.

    The outer brackets of a list are optional, and a list of several items may have round ones.

    >>> parse("(2^5 - 1)*i, [3, 4]"), parse("(1, 2)"), parse("[5]"), parse("null")
    (['(2^5 - 1)*i', ['3', '4']], ['1', '2'], ['5'], None)
    """
    text = text.strip()
    parts, is_enclosed = _split(text)
    if is_enclosed:
        parts, _ = _split(text[1:-1])
    if len(parts) > 1 or is_enclosed and text[0] == "[":
        return [parse(part) for part in (parts if parts[-1].strip() else parts[:-1])]
    return None if text.lower() == "null" else text.strip("\"'")


class Nested(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """An expression, or a list in the notation of `parse`."""

    name = "value"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return parse(value) if isinstance(value, str) else value


NESTED = Nested()

modulus_option = click.option(
    "--modulus",
    type=NESTED,
    metavar="POLYNOMIAL",
    help="The field's, as 't^2 + t + 1' or as coefficients from the constant up.",
)
nonresidue_option = click.option(
    "--nonresidue", metavar="N", help="i^2 in Fp2. Default: -1, if that is no square."
)
