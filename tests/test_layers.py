"""The modules of the Rust crates depend one way, as docs/architecture.md says."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

CRATES = Path(__file__).parent.parent / "crates"
FOLDERS = ["isogenie/src", "kernels/src/scalar", "plan/src/strategy"] + [
    f"isogenie/src/{name}" for name in ("theta", "velu", "smooth")
]


def code(path):
    """Without comments and tests."""
    return re.sub(r"//.*", "", re.split(r"#\[(?:cfg\(test\)|test)\]", path.read_text("utf-8"))[0])


def first_names(text, prefix):
    """The name that follows the prefix in each path, also inside the braces of a `use`."""
    for name, group in re.findall(rf"(?<![\w:]){prefix}(?:(\w+)|\{{([^;]*)\}};)", text):
        yield from [name] if name else re.findall(r"(?:^|,)\s*(\w+)", re.sub(r"\{[^{}]*\}", "", group))


def imports(folder):
    """For each module in the folder, the others that it names, itself or through the folder's re-exports."""
    root = next(path for name in ("lib.rs", "mod.rs") if (path := folder / name).exists())
    owners = {path.stem: path.stem for path in folder.iterdir() if path != root}
    for module, names in re.findall(r"use (\w+)::([^;]*);", code(root)):
        if owners.get(module) == module:
            owners = dict.fromkeys(re.findall(r"\w+", names), module) | owners
    absolute = "::".join(["crate", *folder.relative_to(CRATES).parts[2:], ""])
    graph = {}
    for path in set(folder.rglob("*.rs")) - {root, *folder.rglob("tests.rs")}:
        parts = path.relative_to(folder).with_suffix("").parts
        relative = "super::" * (len(parts) - (parts[-1] == "mod"))
        names = {name for prefix in (absolute, relative) for name in first_names(code(path), prefix)}
        graph.setdefault(parts[0], set()).update(
            {owners[name] for name in names & owners.keys()} - {parts[0]}
        )
    return graph


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_modules_import_each_other_in_a_circle(folder):
    graph = imports(CRATES / folder)
    assert any(graph.values())
    TopologicalSorter(graph).prepare()
