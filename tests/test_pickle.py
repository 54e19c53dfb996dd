"""Pickles: round trips, independence of the backend, and stored files of version 1."""

import copy
import pickle
from pathlib import Path

import pytest

import isogenie as iso
from isogenie._pickle import load
from isogenie.csidh import CSIDH
from isogenie.ctidh import CTIDH
from isogenie.insecure.sidh import SIDH
from isogenie.insecure.sike import SIKE
from isogenie.sqisign import SQIsign

STORED = Path(__file__).parent / "data"


def specimens(backend=None):
    """One object of most kinds. data/version-1.pickle holds this list, and is never written again."""
    F, K = iso.GF("csidh-512", backend=backend), iso.GF(2**13 * 3**7 - 1, 2, backend=backend)
    E = iso.MontgomeryCurve(K, 0)
    (P, Q), R = E.torsion_basis(72), E.random_point(1)
    phi = E.isogeny(P, 72, points=[Q.x_point(), R, P, P.x_point()])
    psi = E.isogeny(E(0, 0), 2)
    fields = [F, K, iso.GF(13, 2, nonresidue=2, backend=backend), F(-1), K((3, -4))]
    points = [E, R, E.zero(), R.x_point(), E.x_point(None)]
    maps = [phi, psi, E.isogeny(24 * P, 3), phi.dual(), -phi * E.automorphisms()[2], E.automorphisms()[3]]
    return fields + points + maps


def assert_same(found, expected):
    for a, b in zip(found, expected, strict=True):
        assert (type(a), a, hash(a), repr(a)) == (type(b), b, hash(b), repr(b))
        assert getattr(a, "images", None) == getattr(b, "images", None)


@pytest.mark.parametrize("protocol", [0, 2, pickle.HIGHEST_PROTOCOL])
def test_round_trip(protocol):
    assert_same(pickle.loads(pickle.dumps(specimens(), protocol)), specimens())


def test_version_1_still_opens():
    found = pickle.loads((STORED / "version-1.pickle").read_bytes())
    assert_same(found, specimens())
    R, phi = found[6], found[10]
    assert phi(R) == phi.images[1]


@pytest.mark.parametrize("backend", [*iso.backends(), "ifma-model"])
def test_the_backend_leaves_no_trace(backend):
    assert pickle.dumps(specimens(backend)) == pickle.dumps(specimens("portable"))


def test_pmns_elements_load_on_the_default_backend():
    x = iso.GF("2^250*3^159 - 1", 2, backend="pmns")((3, -4))
    assert pickle.dumps(x) == pickle.dumps(iso.GF("2^250*3^159 - 1", 2)((3, -4)))
    assert copy.deepcopy(x) == x


def other_specimens():
    """The remaining kinds. data/version-1-others.pickle holds this list, and is never written again."""
    E = iso.MontgomeryCurve(iso.GF(31, 2), 0)
    P, Q, R = E(0, 0), E((0, 1), 0), E.random_point(1)
    Phi = iso.ProductIsogeny((E, E), ((P, P), (Q, Q)), 1, [(R, E.zero())], extra_torsion=False)
    chains = iso.addition_chain(1), iso.addition_chain("2^127 - 3", "subtraction", effort=0)
    return [Phi, next(iso.primes({2: 248}, cofactors=5)), *chains]


def test_products_primes_and_chains():
    Phi, prime, *chains = expected = other_specimens()
    pair = (Phi.domain()[0].random_point(2),) * 2
    fresh = pickle.loads(pickle.dumps(expected))
    stored = pickle.loads((STORED / "version-1-others.pickle").read_bytes())
    for loaded, loaded_prime, *_ in fresh, stored:
        assert (loaded.codomain(), loaded.images, loaded(pair)) == (Phi.codomain(), Phi.images, Phi(pair))
        assert loaded_prime == prime
    assert fresh[2:] == chains
    # A later release may find another chain.
    assert [(chain.exponent, chain.I) for chain in stored[2:]] == [(1, 0), (2**127 - 3, 1)]


def protocol_specimens():
    """Schemes and keys. data/version-1-protocols.pickle holds this list, and is never written again."""
    small, ctidh = CSIDH([3, 5, 7], cofactor=8, style="oayt", bounds=[2, 2, 1]), CTIDH("ctidh-511")
    keys = small.private_key([1, -2, 0]), ctidh.private_key(bytes([1] + [0] * 73))
    others = CSIDH("csidh-512"), SIDH("SIKEp434"), SIKE("SIKEp434"), SQIsign("sqisign3-1")
    return [small, ctidh, *others, *(key.public_key() for key in keys)]


def test_schemes_and_public_keys():
    expected = protocol_specimens()
    stored = pickle.loads((STORED / "version-1-protocols.pickle").read_bytes())
    for found in pickle.loads(pickle.dumps(expected)), stored:
        assert list(map(repr, found)) == list(map(repr, expected))
        assert (found[0].bounds, found[-2:]) == ((2, 2, 1), expected[-2:])


def test_a_private_key_refuses():
    for scheme in protocol_specimens()[:2]:
        with pytest.raises(iso.InputTypeError, match=r"bytes\(key\)"):
            pickle.dumps(scheme.generate())


def test_a_prime_does_not_store_the_costs_of_this_cpu():
    prime = other_specimens()[1]
    before = pickle.dumps(prime)
    assert prime.kernel.limbs == 4 and pickle.dumps(prime) == before


CURVE = ((83, None), (0,))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((2, "field", (83, None)), "format 2"),
        ((1, "surface", ()), "not a valid"),
        ((1, "curve", (83,)), "not a valid"),
        ((1, "field", (85, None)), "composite"),
        ((1, "point", (CURVE, ((2,), (34,)))), "not on the curve"),
        ((1, "isogeny", (CURVE, ((2,),), 5, (0,), ())), "order"),
        ((1, "isogeny", (CURVE, ((None,)), 1, (6,), ())), "stored codomain"),
        ((1, "morphism", (("isomorphism", (CURVE, (2,), (0,))),)), "not isomorphic"),
        ((1, "scheme", ("rsa", "2048")), "not a valid"),
        ((1, "public key", (("ctidh", "ctidh-512"), bytes([1] * 64))), "not supersingular"),
        ((1, "chain", (3, (("sqr", (0, 0)),))), "not a chain"),
        ((1, "chain", (1 << 40000, (("sqr", (0, 0)),) * 40000)), "not a chain"),
    ],
)
def test_damaged_pickles_are_refused(arguments, message):
    with pytest.raises(iso.IsogenieError, match=message):
        load(*arguments)
