"""isogenie.plan and its command, against the isogenies that really run."""

import copy
import json
import pickle

import pytest
from click.testing import CliRunner

import isogenie as iso
from isogenie.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["plan", *arguments])


@pytest.mark.parametrize("degree", [1, 3, 7, 587, 1009, 3**9, 3 * 5 * 7 * 37])
@pytest.mark.parametrize("points", [0, 2])
def test_the_counts_are_those_of_a_run(degree, points):
    p = next(iso.primes({2: 300, 3: 9, 5: 1, 7: 1, 37: 1, 587: 1, 1009: 1}, cofactors="1..9999", threads=1))
    F = iso.GF(p, counting=True)
    E = iso.MontgomeryCurve(F, 0)
    kernel = next(
        K for x in range(2, 99) if (K := (p.p + 1) // degree * E.x_point(x)).order(degree) == degree
    )
    abscissas, found, before = [E.x_point(5)] * points, iso.plan(F, degree, points), F.count()
    phi = E.isogeny(kernel, degree, abscissas, check=False)
    assert (F.count()[0] - before[0], F.count()[1] - before[1]) == (found.M, found.S)
    assert repr(found.strategy) == repr(phi.strategy())
    for step in found.odd_steps:
        assert step.b_prime * (2 * step.b + 1) + step.k == step.degree // 2


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_records_pickle_and_strategies_say_why_not(protocol):
    F = iso.GF("csidh-512")
    for record in iso.isogeny_cost(31), iso.pmns_bases("p736")[0], iso.plan(F, 587):
        data = pickle.dumps(record, protocol)
        assert pickle.loads(data) == record and b"isogenie._pl" not in data and b"isogenie._pm" not in data
    found = iso.plan(F, 9)
    assert copy.deepcopy(found) == found
    for value in found, found.strategy:
        with pytest.raises(iso.InputTypeError, match="priced for one backend"):
            pickle.dumps(value, protocol)


def test_the_command():
    text = run("csidh-512", "587", "--points", "2").output
    assert "degree 587: √élu with b = " in text and " M + " in text
    answer = json.loads(run("2^216*3^137-1", "2^216", "--extension", "2", "--json").output)
    assert answer["strategy"]["degrees"] == [4] * 108 and answer["M"] > answer["S"] > 0 < answer["seconds"]
    assert "too large to count" in run("csidh-512", "4294967291").output
    assert len(run("csidh-512", "3^5", "--steps").output.splitlines()) > 10
    for arguments, message in [
        (["85", "3"], "composite"),
        (["83", "0"], "positive"),
        (["83", "2^9"], "larger than any group"),
        (["83", "9", "--picture", "tree.txt"], ".png"),
    ]:
        result = run(*arguments)
        assert result.exit_code in (1, 2) and message in result.output


def test_the_picture(tmp_path):
    pytest.importorskip("matplotlib")
    found = iso.plan(iso.GF("csidh-512"), 3**20)
    multiplications, evaluations = found.plot().axes[0].collections
    assert len(multiplications.get_segments()) + len(evaluations.get_segments()) == len(found.strategy.edges)
    assert run("csidh-512", "3^20", "--picture", str(tmp_path / "tree.PNG")).exit_code == 0
    assert (tmp_path / "tree.PNG").read_bytes().startswith(b"\x89PNG")
    assert "single step" in run("csidh-512", "587", "--picture", str(tmp_path / "none.png")).output
    assert "Could not open" in run("csidh-512", "9", "--picture", str(tmp_path / "no" / "tree.svg")).output
    assert [path.name for path in tmp_path.iterdir()] == ["tree.PNG"]
