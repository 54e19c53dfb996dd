"""Text for a stream whose encoding lacks some characters, as cp1252 does when Windows redirects it."""

import codecs
import sys
import unicodedata

HANDLER = "isogenie.spell"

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


codecs.register_error(HANDLER, _spell)


def printable(text: str) -> str:
    """The text, with a stand-in for each character that standard output cannot write."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, HANDLER).decode(encoding)
