"""Every released name, signature, command and flag still holds."""

import json
from pathlib import Path

import pytest
from interface import breaks, describe, interface

import isogenie as iso
from isogenie.cli import main

RELEASES = {
    path.stem: json.loads(path.read_text()) for path in Path(__file__).parent.glob("data/interface-*.json")
}
FIRST = RELEASES["interface-0.1.0"]


@pytest.mark.parametrize("release", RELEASES)
def test_nothing_released_is_broken(release):
    assert list(breaks(RELEASES[release], interface())) == []


def test_a_lost_name_or_flag_is_found(monkeypatch):
    monkeypatch.setattr(iso, "backends", lambda which: [])
    monkeypatch.delattr(iso.IsogenyPlan, "plot")
    monkeypatch.setattr(main.commands["primes"], "params", main.commands["primes"].params[:-1])
    assert set(breaks(FIRST, interface())) >= {
        "isogenie.backends: the new parameter which is required",
        "isogenie.IsogenyPlan.plot is gone",
        "$ isogenie primes --json is gone",
    }


@pytest.mark.parametrize(
    ("later", "fault"),
    [
        (lambda a, b=1, d=3, c=2, *rest, e=4: 0, None),
        (lambda a=0, b=1, *, c=2: 0, None),
        (lambda x, b=1, *, c=2: 0, "a is gone"),
        (lambda a, d=0, b=1, *, c=2: 0, "b has moved"),
        (lambda a, *, b=1, c=2: 0, "b is now KEYWORD_ONLY"),
        (lambda a, b=1, *, c=3: 0, "default of c"),
        (lambda a, b, *, c=2: 0, "default of b"),
        (7, "kind was function"),
    ],
)
def test_changes_of_a_signature_are_judged(later, fault):
    found = list(breaks(dict(describe("f", lambda a, b=1, *, c=2: 0)), dict(describe("f", later))))
    assert fault in found[0] if fault else not found
