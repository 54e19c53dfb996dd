"""Runs the examples in docstrings, native ones too, and in the manual."""

import doctest
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import isogenie

ROOT = Path(__file__).parent.parent


def docstrings():
    found = {"isogenie": (isogenie.__doc__, isogenie)}
    names = [module.name for module in pkgutil.walk_packages(isogenie.__path__, "isogenie.")]
    for module in [importlib.import_module(name) for name in names if not name.endswith("__main__")]:
        found[module.__name__] = module.__doc__, module
        for name, value in vars(module).items():
            if str(getattr(value, "__module__", "")).startswith("isogenie"):
                members = vars(value).items() if inspect.isclass(value) else []
                for label, item in [("", value), *members]:
                    found[f"{name}.{label}"] = item.__doc__, importlib.import_module(value.__module__)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        blocks = re.findall(r"```pycon\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        found[page.name] = "\n".join(blocks), isogenie
    return {name: entry for name, entry in found.items() if isinstance(entry[0], str) and ">>>" in entry[0]}


EXAMPLES = docstrings()


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(name):
    text, module = EXAMPLES[name]
    public = {name: getattr(isogenie, name) for name in dir(isogenie)}
    scope = {"isogenie": isogenie, "iso": isogenie, **public, **vars(module)}
    test = doctest.DocTestParser().get_doctest(text, scope, name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0
