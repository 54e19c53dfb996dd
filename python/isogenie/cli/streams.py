"""The standard streams."""

import io
import sys

from .._spelling import HANDLER


def spell_missing_characters() -> None:
    """Makes standard output and standard error write a stand-in where they would raise an exception."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=HANDLER)
