"""Supersingular graphs, against PARI's modular polynomials and against Vélu's isogenies."""

import json
import pickle
from collections import Counter
from fractions import Fraction

import networkx
import pytest
from click.testing import CliRunner
from cypari2 import Pari

import isogenie as iso
from isogenie.cli import main

pari = Pari()
pari.allocatemem(1 << 27, silent=True)
PRIMES = [int(p) for p in pari.primes([3, 110])]


def assert_modular(graph, vertices):
    """The ends at each vertex are the roots of PARI's polynomial, with their multiplicities."""
    field = graph.base_field()
    t = pari.ffgen(pari.Polrev([int(c) for c in field.modulus()]) * pari.Mod(1, field.characteristic()))
    modular = pari.polmodular(graph.degree())

    def theirs(j):
        low, high = j.coefficients()
        return low + high * t

    for j in vertices:
        assert pari.ellissupersingular(theirs(j))
        product = pari.vecprod([pari("x") - theirs(end) for end in graph.neighbors(j)])
        assert modular.subst("y", theirs(j)) == product


@pytest.mark.parametrize("degree", [2, 3, 5, 7, 13])
def test_small_primes(degree):
    for p in set(PRIMES) - {degree}:
        graph = iso.supersingular_graph(p, degree)
        assert_modular(graph, graph)
        assert graph.vertices() == sorted(set(graph))
        automorphisms = {j: 12 if p == 3 else 6 if j == 0 else 4 if j == 1728 else 2 for j in graph}
        assert sum(Fraction(1, count) for count in automorphisms.values()) == Fraction(p - 1, 24)
        edges = Counter(graph.edges())
        assert all(n * automorphisms[b] == edges[b, a] * automorphisms[a] for (a, b), n in edges.items())


# 15073 is the least prime that splits in every field of class number 1.
# From 257 on, the elements of Fp2 sort in another way.
@pytest.mark.parametrize(("p", "degree"), [(251, 2), (257, 3), (15073, 5), (1009, 31), (11, 37), (65537, 3)])
def test_larger_ones(p, degree):
    graph = iso.supersingular_graph(p, degree)
    vertices = graph.vertices()
    assert vertices == sorted(set(vertices)) and len(graph.edges()) == len(graph) * (degree + 1)
    assert_modular(graph, vertices[:: len(vertices) // 20 + 1])


def test_edges_are_velus_isogenies_in_any_field():
    field = iso.GF(431, 2, modulus=[7, 430, 1], name="a")
    graph = iso.supersingular_graph(field, 5)
    assert_modular(graph, graph)
    for j in graph.vertices()[::5]:
        found = iso.EllipticCurve(j=j).isogenies_prime_degree(5)
        assert sorted(phi.codomain().j_invariant() for phi in found) == graph.neighbors(j)
    loaded = pickle.loads(pickle.dumps(graph))
    assert (loaded, repr(loaded), loaded.edges()) == (graph, repr(graph), graph.edges())
    assert iso.supersingular_graph(iso.GF(431), "5") == iso.supersingular_graph("2^4*27 - 1", 5) != graph


def test_networkx_keeps_loops_and_parallel_edges():
    graph = iso.supersingular_graph(11, 2).to_networkx()
    assert sorted(graph.edges()) == [(0, 1)] * 3 + [(1, 0)] * 2 + [(1, 1)]
    graph = iso.supersingular_graph(1009, 5).to_networkx()
    assert len(graph) == 84 and networkx.is_strongly_connected(graph)
    assert {count for _, count in graph.in_degree} == {6}


def test_progress_is_reported_and_can_stop_it():
    seen = []

    def progress(fraction):
        seen.append(fraction)
        if len(seen) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        iso.supersingular_graph(10**7 + 19, 5, progress=progress)
    assert seen == sorted(seen) and 0 < seen[-1] < 0.5


@pytest.mark.parametrize(
    ("p", "degree", "error", "cause"),
    [
        (91, 2, iso.NotPrimeError, "composite"),
        (2, 3, iso.NotPrimeError, "odd"),
        (7, 7, iso.InputError, "differ from p"),
        (83, 6, iso.InputError, "not prime"),
        (83, 1, iso.InputError, "not prime"),
        (83, -2, iso.InputError, "negative"),
        (83, 2.0, iso.InputTypeError, "integer"),
        (83, 257, iso.LimitError, "251"),
        ("csidh-512", 2, iso.LimitError, "edges"),
        (10**8 + 7, 2, iso.LimitError, "edges"),
        (iso.GF(7, 4), 2, iso.InputError, r"p\^2 elements"),
    ],
)
def test_refusals(p, degree, error, cause):
    with pytest.raises(error, match=cause):
        iso.supersingular_graph(p, degree)


def test_an_ordinary_j_is_no_vertex():
    graph = iso.supersingular_graph(83, 2)
    assert 1728 in graph and 1 not in graph
    pytest.raises(iso.NotSupersingularError, graph.neighbors, 1)


def run(*arguments):
    return CliRunner().invoke(main, ["graph", *map(str, arguments)])


@pytest.mark.parametrize("options", [[], ["--modulus", "t^2 - t + 5"], ["--nonresidue", "10"]])
def test_the_edge_list_and_json(options):
    header, *vertices = map(json.loads, run(97, 3, "--json", *options).stdout.splitlines())
    field = iso.GF(header["p"], 2, modulus=header["modulus"], name="t" if "--modulus" in options else "i")
    graph = iso.supersingular_graph(field, header["l"])
    assert [(field(row["j"]), field(end)) for row in vertices for end in row["neighbors"]] == graph.edges()
    lines = run(97, 3, *options).stdout.splitlines()
    read = networkx.parse_edgelist(lines, nodetype=field, create_using=networkx.MultiDiGraph)
    assert sorted(read.edges()) == graph.edges() and header["vertices"] == 8 and repr(graph) in lines[0]


def test_the_picture(tmp_path):
    path = tmp_path / "graph.svg"
    assert run(83, 2, "--picture", path).exit_code == 0 and "<svg" in path.read_text()
    graph = iso.supersingular_graph(83, 2)
    labels = [text.get_text().replace("\n", " ") for text in graph.plot().axes[0].texts]
    assert labels == list(map(str, graph))
    assert "below 1200" in run(10**7 + 19, 2, "--picture", path).stderr
    assert run(83, 2, "--picture", tmp_path / "missing" / "graph.png").exit_code == 1
