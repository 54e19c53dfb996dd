"""Output on a stream whose encoding lacks some characters, as cp1252 does when Windows redirects it."""

import codecs
import io
import sys
import unicodedata

_SPELLINGS = {"√": "sqrt-", "−": "-", "′": "'", "·": "*", "×": "x", "±": "+-", "≤": "<=", "≥": ">=", "µ": "u"}


def _spelling(character: str) -> str:
    """Its usual stand-in in ASCII, or its letter without accents, or else its escape."""
    # Only letters are simplified: with plain digits, 2⁴⁸ would read as 248.
    letter = unicodedata.normalize("NFKD", character) if character.isalpha() else ""
    plain = letter.encode("ascii", "ignore").decode()
    return _SPELLINGS.get(character) or plain or character.encode("ascii", "backslashreplace").decode()


def _spell(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_spelling, error.object[error.start : error.end])), error.end


def spell_missing_characters() -> None:
    """Makes standard output and standard error write a stand-in where they would raise an exception."""
    codecs.register_error("isogenie.spell", _spell)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="isogenie.spell")
