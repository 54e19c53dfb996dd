"""Pickles and copies of general fields, polynomials, Weierstrass curves and maps of every kind."""

import copy
import pickle
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from random_curves import SMALL_FIELDS, field, random_curves

import isogenie as iso
from isogenie._pickle import load

STORED = Path(__file__).parent / "data" / "version-1-general.pickle"
# The curve P-256 is ordinary, and too large to count.
P256 = "2^256 - 2^224 + 2^192 + 2^96 - 1"
B = 0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B
ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551


def specimens(backend=None):
    """One object of each kind. data/version-1-general.pickle holds this list, and is never written again."""
    K = iso.GF(83, 2, modulus=[2, 82, 1], name="a", backend=backend)
    L = iso.GF(83, 4, modulus=[2, 42, 4, 0, 1], backend=backend)
    embed = K.hom(L)
    R = iso.PolynomialRing(K, "T")
    fields = [K, L, L.gen() + 1, embed, R, R([1, K.gen(), 0, 5]), R(0), iso.supersingular_graph(K, 3)]

    E = iso.EllipticCurve(iso.GF(103, backend=backend), [18, 11])
    long = iso.EllipticCurve(K, [1, 2, K.gen(), 4, 5])
    large = iso.EllipticCurve(iso.GF(P256, backend=backend), [-3, B])
    large.set_order(ORDER)
    curves = [E, E(49, 35), E(0), E.x_point(3), E.x_point(None), long.change_ring(embed).lift_x(0), large]

    phi = E.isogeny(E(49, 35), points=[E(62, 86), E.x_point(3)])
    pi = E.frobenius_isogeny()
    maps = [
        phi,
        E.isogeny(phi.kernel_polynomial()),
        phi.dual(),
        E.isomorphism(2, 3, 4, 5),
        3 * phi,
        pi,
        pi.dual(),
    ]
    maps += [(pi - 2) * (pi + 1), phi - phi, long.frobenius_isogeny(), *phi.rational_maps()]

    M = iso.MontgomeryCurve(iso.GF(13, backend=backend), 1)
    twisted = M.isogeny(M(0, 0), points=[M.lift_x(1)])
    back = twisted.codomain().isogeny(twisted.codomain()(0, 0))
    return fields + curves + maps + [twisted, twisted.codomain(), twisted.images[0], back, back * twisted]


def assert_same(found, expected):
    for a, b in zip(found, expected, strict=True):
        assert (type(a), a, hash(a), repr(a)) == (type(b), b, hash(b), repr(b))
        if isinstance(a, iso.Isogeny):
            assert_same(a.images, b.images)
        if isinstance(a, iso.Isogeny | iso.Morphism):
            assert_same([a.domain(), a.codomain()], [b.domain(), b.codomain()])
            assert a(a.domain().random_point(1)) == b(b.domain().random_point(1))


@pytest.mark.parametrize("again", [lambda x: pickle.loads(pickle.dumps(x, 0)), copy.copy, copy.deepcopy])
def test_round_trip(again):
    assert_same(map(again, specimens()), specimens())


def test_the_stored_ones_still_open():
    assert_same(pickle.loads(STORED.read_bytes()), specimens())


@pytest.mark.parametrize("backend", iso.backends())
def test_the_backend_leaves_no_trace(backend):
    assert pickle.dumps(specimens(backend)) == pickle.dumps(specimens("portable"))


@pytest.mark.parametrize(("p", "degree"), SMALL_FIELDS)
def test_maps_of_random_curves(p, degree):
    for k, E in enumerate(random_curves(field(p, degree), 4)):
        if E.a_invariants() == (0, E.a2(), 0, 1, 0):
            E = iso.MontgomeryCurve(E.base_field(), E.a2())
        P, Q = E.random_point(k), E.random_point(k + 9)
        maps = [
            E.isogeny(P, points=[Q]),
            E.isogeny([P, Q]),
            E.isogeny(E(0)),
            *E.isogenies_prime_degree(3)[:1],
        ]
        maps += [maps[0].dual(), -maps[0], maps[0] * E.automorphisms()[-1], *maps[0].factors()]
        assert_same(pickle.loads(pickle.dumps(maps)), maps)


def test_equal_fields_keep_their_own_names():
    named = [iso.GF(7, 3, name=name).gen() for name in ("a", "b", "z3")] + [iso.GF(7, 2, name="j").gen()]
    assert repr(pickle.loads(pickle.dumps(named))) == "[a, b, z3, j]"


def test_a_declared_order_travels_and_a_counted_one_does_not():
    E = iso.EllipticCurve(iso.GF(P256), [-3, B])
    E.set_order(ORDER)
    assert pickle.loads(pickle.dumps(E.random_point(1))).order() == ORDER
    small = iso.MontgomeryCurve(iso.GF(1009), 5)
    before = pickle.dumps(small)
    assert small.order() and pickle.dumps(small) == before


def quotient(E, kernel):
    return E.isogeny(kernel, 5, points=[E.random_point(1)])


@pytest.mark.parametrize(
    "make", [lambda K: iso.MontgomeryCurve(K, 0), lambda K: iso.EllipticCurve(K, [2, 0])]
)
def test_other_processes_get_kernels_over_a_tower(make):
    """Both embeddings of Fp2 take these curves to the larger ones, so the pickle must say which was used."""
    E = make(iso.GF(83, 2))
    middle, first = E.base_field().extension(2, map=True)
    top = E.change_ring(E.base_field().hom([-first.im_gens()[0]], middle)).change_ring(iso.GF(83, 8))
    P, Q = top.torsion_basis(5)
    kernels = [P + k * Q for k in range(5)]
    with ProcessPoolExecutor(1) as executor:
        found = iso.map(quotient, [E] * 5, kernels, executor=executor)
    assert_same(found, [quotient(E, kernel) for kernel in kernels])
    assert all(phi(kernel).is_zero() for phi, kernel in zip(found, kernels, strict=True))


F = (103, None)
CURVE = iso.EllipticCurve(iso.GF(103), [18, 11])


@pytest.mark.parametrize(
    ("kind", "data", "message"),
    [
        ("field", (7, (1, 0, 0, 1)), "reducible"),
        ("embedding", ((7, 6), (7, 6), (1, 1)), "root"),
        ("weierstrass curve", (F, (0, 0)), "singular"),
        ("weierstrass curve", (F, (18, 11), 96, ()), "order"),
        ("weierstrass curve", (F, (), 95, ()), "not a valid"),
        ("weierstrass point", ((F, (18, 11)), (1, 1)), "not on the curve"),
        ("map", (CURVE, CURVE, [("point", 49, 5)], None), "another curve"),
        ("map", (CURVE, CURVE, [("polynomial", [1, 1])], None), "no kernel"),
        ("map", (CURVE, CURVE, [("shear", 1)], None), "no piece"),
        ("map", (1, 2, [("multiplication", 1)], None), "not a valid"),
        ("graph", (F, 4), "not prime"),
    ],
)
def test_damaged_pickles_are_refused(kind, data, message):
    with pytest.raises(iso.IsogenieError, match=message):
        load(1, kind, data)
