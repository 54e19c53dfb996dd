"""Keeps `import isogenie` short: a module written in Python is imported when something first needs it.

Those modules use `dataclasses`, `typing` and `concurrent.futures`, which take several times as long to import
as the interpreter takes to start. A script that only computes isogenies needs none of them.
"""

import copyreg
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def on_demand(
    namespace: "dict[str, Any]", submodules: list[str], names: dict[str, list[str]]
) -> "tuple[Callable[[str], Any], Callable[[], list[str]]]":
    """A package's `__getattr__` and `__dir__`, for its submodules and each private one's names."""
    package = namespace["__name__"]
    homes = {name: name for name in submodules} | {name: home for home in names for name in names[home]}

    def attribute(name: str) -> "Any":
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        __import__(path := f"{package}.{homes[name]}")
        module = sys.modules[path]
        return namespace.setdefault(name, module if name in submodules else getattr(module, name))

    return attribute, lambda: sorted({*namespace, *homes})


def defer_pickling(*classes: type) -> None:
    """Makes the first pickle or copy of any of these import `_pickle`, which registers how it is done."""
    for cls in classes:
        copyreg.pickle(cls, _reduce)


def _reduce(value: object) -> "Any":
    from . import _pickle as _pickle

    reduce = copyreg.dispatch_table[type(value)]
    return value.__reduce_ex__(2) if reduce is _reduce else reduce(value)
