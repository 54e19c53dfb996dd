"""The state inside pickles, written as JSON: it is refused, or gives an object that survives a round trip."""

import copyreg
import json
import pickle
import sys
from typing import Any

import atheris
from mutator import mutate

with atheris.instrument_imports(include=["isogenie"]):
    from isogenie import IsogenieError
    from isogenie._pickle import load


def tuples(value: Any) -> Any:
    return tuple(map(tuples, value)) if isinstance(value, list) else value


def check(data: bytes) -> None:
    try:
        version, kind, state = tuples(json.loads(data))
    except (ValueError, TypeError, RecursionError):
        return
    try:
        value = load(version, kind, state)
    except IsogenieError:
        return
    again = pickle.loads(pickle.dumps(value))
    assert repr(again) == repr(value)
    assert copyreg.dispatch_table[type(again)](again) == copyreg.dispatch_table[type(value)](value)


atheris.Setup(sys.argv, check, custom_mutator=mutate)
atheris.Fuzz()
