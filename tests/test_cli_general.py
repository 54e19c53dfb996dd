"""`isogenie isogeny` with Weierstrass curves, moduli and polynomials, from files and from flags."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from oracle import pari

import isogenie as iso
from isogenie.cli import main

CASE = {"p": 103, "curve": [18, 11], "kernel": [[49, 35]], "points": [[62, 86], None]}
ANSWER = {
    "id": None,
    "degree": "0x5",
    "codomain": ["0x0", "0x0", "0x0", "0x1", "0x33"],
    "j": hex(int(pari("lift(ellinit([1, 51], 103).j)"))),
    "images": [["0x2f", "0x20"], None],
}


def answer(case, *options):
    result = CliRunner().invoke(main, ["isogeny", "-", "--json", *options], input=json.dumps(case))
    found = json.loads(result.stdout)
    assert result.exit_code == ("error" in found)
    return found


def flags(text):
    return CliRunner().invoke(main, ["isogeny", *shlex.split(text)])


def plain(values):
    return [[hex(c) for c in value.coefficients()] for value in values]


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"kernel": [49, 35], "degree": "2^2 + 1"},
        {"kernel": [None, [28, 61], [49, -35]], "curve": [0, 0, 0, "0x12", [11]]},
        {"kernel": None, "kernel_polynomial": [49 * 28, -77, 1]},
        {"kernel": None, "kernel_polynomial": "2*x**2 + 52*x + 66"},
        {"kernel_polynomial": "x^2 + 26*x + 33", "codomain": [1, 51]},
        {"kernel": None, "codomain": [1, 51], "degree": 5},
        {"field": {"P": 103, "modulus": [0, 1]}},
        {"field": "prime", "modulus": "t"},
    ],
)
def test_every_way_to_give_a_kernel(change):
    assert answer(CASE | change) == ANSWER


def test_flags_give_the_same_as_a_file():
    found = flags("--json -p 103 --curve '[18, 11]' --kernel '(49, 35)' --point 62,86 --point null")
    assert json.loads(found.stdout) == ANSWER
    text = flags("-p 103 --curve 18,11 --kernel-polynomial 33,26,1 --point 62,86 --show-kernel").stdout
    assert "codomain = [0, 0, 0, 1, 51]" in text and "x^2 + 26*x + 33" in text and "x = 47, y = 32" in text
    back = flags("--json -p 103 --curve 18,11 --kernel 49,35 --point 47,32 --dual").stdout
    image = 5 * iso.EllipticCurve(iso.GF(103), [18, 11])(62, 86)
    assert json.loads(back)["images"] == [[hex(int(c)) for c in image.xy()]]
    assert "codomain A = 70" in flags("-p 83 -A 0 --kernel 69 --degree 7").stdout


def test_a_montgomery_curve_takes_a_modulus_and_a_polynomial():
    K = iso.GF(83, 3, modulus="t^3 + 3*t + 81", name="t")
    E = iso.MontgomeryCurve(K, 0)
    phi = E.isogeny(E.x_point(69), 7, [E.x_point("t^2 + 1")])
    case = {"p": 83, "modulus": "t^3 + 3*t + 81", "A": 0, "points": ["t^2 + 1"]}
    for kernel in {"kernel": 69, "degree": 7}, {"kernel_polynomial": str(phi.kernel_polynomial())}:
        found = answer(case | kernel)
        assert [found["codomain"]["A"], *found["images"]] == plain([phi.codomain().A, phi.images[0].x()])


def test_a_kernel_over_an_extension_and_the_dual():
    E = iso.EllipticCurve(iso.GF(83, 2), [2, 0])
    L, embed = E.base_field().extension(4, map=True)
    P, Q = E.change_ring(embed).torsion_basis(5)
    phi = E.isogeny(P)
    case = {
        "field": {"p": 83, "modulus": [1, 0, 1]},
        "extension": {"p": 83, "modulus": [int(c) for c in L.modulus()]},
        "embedding": embed.im_gens()[0].coefficients(),
        "curve": [2, 0],
        "kernel": [plain(P.xy())],
    }
    found = answer(case | {"extension_points": [plain(Q.xy())]}, "--show-kernel")
    assert found["codomain"] == plain(phi.codomain().a_invariants())
    assert found["kernel_polynomial"] == plain(phi.kernel_polynomial())
    assert found["extension_images"] == [plain(phi(Q).xy())]
    R = E.random_point(1)
    assert answer(case | {"kind": "dual", "points": [plain(phi(R).xy())]})["images"] == [plain((5 * R).xy())]
    del case["embedding"]
    assert 'no "embedding"' in answer(case)["error"]


def test_all_isogenies_of_a_prime_degree():
    found = answer({"field": {"p": 83, "extension": 2}, "curve": [1, 0], "l": 3})["isogenies"]
    graph = iso.supersingular_graph(83, 3)
    assert sorted(each["j"] for each in found) == sorted(plain(graph.neighbors(1728)))
    assert answer({"field": {"p": 103}, "curve": [18, 11], "l": 5})["isogenies"][0]["degree"] == "0x5"
    assert "no isogeny" in flags("-p 103 --curve 18,11 -l 2").stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"p": 101, "extension": 2}, "p = 1 mod 4"),
        ({"extension": 3}, 'without a "modulus"'),
        ({"extension": 3, "modulus": [1, 0, 1]}, "has the degree 2"),
        ({"modulus": [-1, 0, 1]}, "reducible"),
        ({"modulus": [1, 0, 1], "nonresidue": -1}, "not both"),
        ({"modulus": [[1], 0, 1]}, "list of integers"),
        ({"modulus": 3}, "list of integers"),
        ({"modulus": [1, 0, 1.0]}, "float"),
        ({"modulos": [1, 0, 1]}, 'did you mean "modulus"'),
        ({"field": {"p": 103, "modulo": 1, "moduls": [1, 0, 1]}}, 'did you mean "modulus"'),
        ({"field": {"p": 107}}, "different fields"),
        ({"Kernel Polynomal": [1]}, 'did you mean "kernel_polynomial"'),
        ({"codomian": [1, 51]}, 'did you mean "codomain"'),
        ({"dual": "yes"}, "true or false"),
        ({"kind": "Duel"}, 'did you mean "dual"'),
        ({"l": 3}, "not the degree"),
        ({"kernel": None, "l": 5, "degree": 3}, "differ"),
        ({"kernel": None, "l": 5, "dual": True}, "need one isogeny"),
        ({"A": 0, "curve": None, "kind": "dual"}, "need the curve as"),
        ({"A": 0, "curve": None, "kernel": None, "l": 3}, "need the curve as"),
        ({"p": 2}, "odd"),
        ({"curve": [0, 0]}, "singular"),
        ({"curve": [1, 2, 3]}, "not 3"),
        ({"curve": {"a4": 1}}, "object"),
        ({"A": 0}, "different curves"),
        ({"kernel": [[49, 36]]}, 'point 1 of "kernel" is not on the curve'),
        ({"kernel": 49}, "list"),
        ({"points": [62, 86, 1]}, "each [x, y]"),
        ({"kernel": None}, 'no "kernel"'),
        ({"degree": 15}, "not the degree"),
        ({"kernel_polynomial": [1, 1]}, "different kernels"),
        ({"kernel": None, "kernel_polynomial": [1, 1]}, "no kernel polynomial"),
        ({"codomain": [1, 1]}, "not isomorphic"),
        ({"embedding": [0, 1]}, "needs an"),
        ({"extension": {"p": 107, "modulus": [1, 0, 1]}}, "no extension"),
    ],
)
def test_refusals(change, cause):
    assert cause in answer(CASE | change)["error"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Missing argument"),
        ("- -p 103", "not in both"),
        ("-p 103 --curve [18,11 --kernel 49,35", "] is missing"),
        ("-p 103 --curve 18,11 --kernel 49 --kernel 35", "each point is x,y"),
        ("-p 103 -A 0 --kernel 1 --kernel 0", "--curve 0,A,0,1,0"),
        ("-p 103 --curve 18,11 -l 5 --kernel 49,35", "-l goes without"),
    ],
)
def test_misused_flags(text, cause):
    result = flags(text)
    assert result.exit_code == 2 and cause in result.stderr


def test_the_example():
    path = Path(__file__).parent.parent / "examples" / "weierstrass.jsonl"
    result = CliRunner().invoke(main, ["isogeny", str(path), "--json"])
    assert result.exit_code == 0 and json.loads(result.stdout.splitlines()[0]) == ANSWER | {"id": "velu"}


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "sqrt-élu"), ("ascii", "sqrt-elu"), ("utf-8", "√élu")]
)
def test_a_plan_prints_in_any_encoding(encoding, name):
    code = "import isogenie as iso; plan = iso.plan(iso.GF('csidh-512'), 587); print(plan, plan.odd_steps[0])"
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=environment, encoding=encoding).count(name)
        == 2
    )
