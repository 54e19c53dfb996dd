"""Runs the examples in the installed Sage's docstrings, and reports their calls to chosen methods."""

import ast
import contextlib
import functools
import importlib
import inspect
import io
import re
import signal
import sys
import warnings
from typing import Any, NamedTuple

import sage.all__sagemath_schemes as sage
from sage.repl.preparse import preparse

# An example that takes Sage longer is left out, and so are those that need its result.
SECONDS = 2
EXAMPLE = "<example>"


class TooLong(BaseException):
    """Not an Exception, which Sage would catch."""


class Call(NamedTuple):
    """`result` is the exception if Sage raised one, and for a constructor the new object."""

    source: str
    name: str
    arguments: dict[str, Any]
    result: Any


def examples(module):
    """For each docstring that mentions a finite field, the list of its statements."""
    tree = ast.parse(inspect.getsource(importlib.import_module(module)))
    for node in ast.walk(tree):
        text = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node)
        if text and re.search(r"\b(GF|FiniteField|Zmod)\(", text):
            found = re.findall(r"^ *sage: (.*(?:\n *\.\.\.\.:.*)*)", text, re.MULTILINE)
            statements = (re.sub(r"\n *\.\.\.\.: ?", "\n", each) for each in found)
            yield [each for each in statements if not re.search("# *(not tested|known bug)", each)]


class Recorder:
    """Reports the calls that an example makes itself, and not those that Sage makes inside them.

    Each is reported at once, since later statements may change its objects.
    """

    def __init__(self, report):
        self.report = report
        self.failure = None
        self.source = None

    def wrapped(self, name, function):
        signature = inspect.signature(function)

        @functools.wraps(function)
        def wrapper(*arguments, **options):
            if sys._getframe(1).f_code.co_filename != EXAMPLE:
                return function(*arguments, **options)
            try:
                result = function(*arguments, **options)
                noted = arguments[0] if function.__name__ == "__init__" else result
            except Exception as error:
                result = noted = error
            left, _ = signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            try:
                self.report(Call(self.source, name, signature.bind(*arguments, **options).arguments, noted))
            except Exception as error:
                self.failure = self.failure or error
            signal.setitimer(signal.ITIMER_VIRTUAL, left)
            if isinstance(result, Exception):
                raise result
            return result

        return wrapper

    def run(self, statements):
        """Runs one docstring, and gives its statements that took too long."""

        def stop(*_):
            raise TooLong

        scope = dict(vars(sage))
        slow = []
        sage.set_random_seed(0)
        previous = signal.signal(signal.SIGVTALRM, stop)
        for self.source in statements:
            signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
            try:
                with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    exec(compile(preparse(self.source), EXAMPLE, "exec"), scope)
            except TooLong:
                slow.append(self.source)
            except Exception:
                pass  # Some show a refusal, and some need a package that is not installed.
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
        if self.failure:
            raise self.failure
        return slow
