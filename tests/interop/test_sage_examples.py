"""Sage's own examples over finite fields, with each isogeny, pairing, logarithm and order repeated here.

The examples are read from the installed package. With `-s` the test prints its counts.
"""

import inspect
from collections import Counter
from functools import cache
from importlib import import_module

import pytest
import sage.all__sagemath_schemes as sage
from sage.structure.richcmp import op_EQ, op_NE
from sage_examples import Recorder, examples

import isogenie as iso
from isogenie._sage.values import kind

PACKAGE = "sage.schemes.elliptic_curves"
# The least numbers of calls, so that a change of Sage's docstrings cannot empty the test.
MODULES = {"ell_curve_isogeny": 200, "hom_velusqrt": 90, "hom_composite": 150, "ell_point": 150}
OF_MAPS = ["_call_", "_eval", "_richcmp_", "_composition_", "_add_", "_sub_", "__neg__", "dual", "trace"]
OF_MAPS += ["degree", "inseparable_degree", "separable_degree", "is_normalized", "is_separable"]
OF_MAPS += ["kernel_polynomial", "matrix_on_subgroup", "rational_maps", "scaling_factor", "x_rational_map"]
PAIRINGS = ["ate_pairing", "tate_pairing", "weil_pairing"]
WATCHED = {
    "ell_field.EllipticCurve_field": ["isogeny", "isogenies_prime_degree"],
    "ell_finite_field.EllipticCurve_finite_field": ["cardinality", "order"],
    "ell_point.EllipticCurvePoint_field": ["division_points", "has_order", "set_order", *PAIRINGS],
    "ell_point.EllipticCurvePoint_finite_field": ["additive_order", "log", "order"],
    "ell_curve_isogeny.EllipticCurveIsogeny": ["__init__", *OF_MAPS],
    "hom_composite.EllipticCurveHom_composite": ["__init__", *OF_MAPS],
    "hom_velusqrt.EllipticCurveHom_velusqrt": ["__init__", *OF_MAPS],
}


def is_tower(ring):
    return hasattr(ring, "cover_ring") and kind(ring) is None and kind(ring.base_ring()) == "field"


@cache
def flattened(tower):
    """Sage builds an extension of an extension as a quotient ring. This maps it onto one of our fields."""
    _, embed = ours(tower.base_ring()).extension(tower.degree(), map=True)
    [(root, _), *_] = ours(tower.modulus()).roots(embed)
    return lambda z: embed(ours(z.lift()))(root)


def ours(value):
    if isinstance(value, list | tuple):
        return [ours(item) for item in value]
    if kind(value) == "point" and is_tower(value.base_ring()):
        return iso.EllipticCurve(ours(value.curve().a_invariants()))(ours(list(value)))
    if is_tower(getattr(value, "parent", list)()):
        return flattened(value.parent())(value)
    return iso.from_sage(value, exact=True) if kind(value) not in (None, "rational") else value


def isogeny(E, kernel=None, P=None, Q=None, **options):
    """`Q` only helps Sage's algorithm. Its square-root algorithm has a model of its own by default."""
    return E.isogeny(kernel if P is None else P, **options)


def ate_pairing(P, Q, n, k, t, q=None):
    """By Hess, Smart and Vercauteren it is a power of the Tate pairing."""
    q = q or P.curve().base_field().characteristic()
    if (q**k - 1) % n or (q + 1 - t) % n or [z**q for z in Q] != list(q * Q) or [z**q for z in P] != list(P):
        raise iso.TorsionError("the points are no eigenvectors of Frobenius")
    return Q.tate_pairing(P, n, k, q) ** (((t - 1) ** k - 1) // n * pow(k * q ** (k - 1), -1, n) % n)


def set_order(self, value=None, multiple=None, check=True):
    """Our points keep no order, so it is only checked."""
    if (value is None) == (multiple is None) or self.order(value or multiple) != value is not None:
        raise iso.TorsionError("that is not the order")


TRANSLATIONS = {
    "__init__": lambda self, **arguments: isogeny(**arguments),
    "_call_": lambda self, P: self(P),
    "_eval": lambda self, P: self(P),
    "_richcmp_": lambda self, other, op: {op_EQ: self == other, op_NE: self != other}[op],
    "_composition_": lambda self, other, homset: self * other,
    "_add_": lambda self, other: self + other,
    "_sub_": lambda self, other: self - other,
    "additive_order": lambda self, algorithm=None, **arguments: self.order(**arguments),
    "ate_pairing": lambda self, **arguments: ate_pairing(self, **arguments),
    "cardinality": lambda self, algorithm=None, **arguments: self.cardinality(**arguments),
    "division_points": lambda self, m, poly_only=False: self.division_points(m),
    "order": lambda self, algorithm=None, **arguments: self.order(**arguments),
    "set_order": set_order,
    "weil_pairing": lambda self, algorithm=None, **arguments: self.weil_pairing(**arguments),
}


# The order, or a multiple of it, that an example has given a point.
DECLARED = {}


def field_of(call):
    subject = call.arguments["E" if call.name == "__init__" else "self"]
    return (subject.domain() if kind(subject) == "map" else subject).base_ring()


def repeat(call):
    arguments = dict(call.arguments)
    subject = None if call.name == "__init__" else ours(arguments["self"])
    del arguments["self"]
    arguments = {name: ours(value) for name, value in arguments.items()}
    if call.name == "_eval":
        # The point may be bare coordinates, over an extension in which Sage has fixed an embedding.
        xyz = sage.Sequence(list(call.arguments["P"]))
        larger = sage.Sequence([*xyz, field_of(call).gen()]).universe()
        embedding = ours(larger.coerce_map_from(field_of(call)))
        arguments["P"] = subject.domain().change_ring(embedding)(ours([larger(c) for c in xyz]))
    if call.name in ("order", "additive_order") and call.arguments["self"] in DECLARED:
        arguments["multiple"] = DECLARED[call.arguments["self"]]
    if call.name in TRANSLATIONS:
        return TRANSLATIONS[call.name](subject, **arguments)
    return getattr(subject, call.name)(**arguments)


def same_map(found, expected, any_model=False):
    """Sage's map is compared by its values, and not only after crossing the bridge."""
    if any_model:
        ends = found.codomain().isomorphisms(ours(expected.codomain()))
        return any(same_map(end * found, expected) for end in ends)
    if [found.domain(), found.codomain(), found.degree()] != ours(
        [expected.domain(), expected.codomain(), expected.degree()]
    ):
        return False
    points = [expected.domain().random_point() for _ in range(2)]
    return found.map(ours(points)) == ours([expected(P) for P in points]) and found == ours(expected)


def same(call, found):
    expected = call.result
    if kind(expected) == "map":
        # Sage's square-root algorithm ends on a model of its own choice, where ours is Vélu's.
        factors = expected.factors() if hasattr(expected, "factors") else [expected]
        own_model = any("velusqrt" in type(factor).__name__ for factor in factors)
        return same_map(found, expected, own_model and call.name in ("__init__", "isogeny"))
    if call.name == "isogenies_prime_degree":
        kernels = [sorted(phi.kernel_polynomial() for phi in each) for each in (found, ours(expected))]
        return kernels[0] == kernels[1]
    if call.name == "log" and isinstance(found, tuple) and found != expected:
        # Dependent points have several.
        P, Q = call.arguments["base"]
        return (
            found[0] * P + found[1] * Q == call.arguments["self"]
            and P.weil_pairing(Q, P.order()).multiplicative_order() < P.order()
        )
    if call.name == "matrix_on_subgroup":
        return found == [list(row) for row in expected]
    if call.name in ("rational_maps", "x_rational_map"):
        return iso.to_sage(found, field_of(call)) == expected
    return ours(expected) == (list(found) if isinstance(found, tuple) else found)


def is_misled(call):
    """Whether Sage has accepted a wrong order for a point, or repeats one, by Sage's own group law."""
    P = call.arguments["self"]
    n = call.arguments.get("value") if call.name == "set_order" else call.name == "order" and DECLARED.get(P)
    if not n or call.name == "order" and call.result != n:
        return False
    fresh = P.curve()(list(P))
    return bool(n * fresh) or any(not n // prime * fresh for prime in sage.ZZ(n).prime_divisors())


def verdict(call):
    """One of OUTCOMES, or the disagreement. It is None for a call that is not about a finite field."""
    field = field_of(call)
    if not (field.is_finite() and field.is_field()) or call.arguments.get("poly_only"):
        return None
    if field.characteristic() == 2:
        pytest.raises(iso.NotPrimeError, repeat, call)
        return "characteristic 2"
    refused = isinstance(call.result, Exception)
    if call.name == "set_order" and not refused:
        DECLARED[call.arguments["self"]] = call.arguments.get("value") or call.arguments["multiple"]
    if (
        isinstance(call.result, ImportError | NotImplementedError)
        or refused
        and "algorithm" in str(call.result)
    ):
        return "Sage has no answer"
    if not refused and is_misled(call):
        return "Sage is misled"
    try:
        found = repeat(call)
    except iso.IsogenieError as error:
        return "both refuse" if refused else f"{call.source}: {error}"
    if refused:
        return f"{call.source}: only Sage refuses: {call.result!r}"
    if same(call, found):
        return "agree"
    # Where Vélu's codomain is the one asked for we add no isomorphism, and Sage's chains add -1.
    if call.arguments.get("codomain") is not None and found.is_normalized() and same(call, -found):
        return "agree up to sign"
    return f"{call.source}: {found} is not {call.result}"


OUTCOMES = (
    "agree",
    "agree up to sign",
    "both refuse",
    "characteristic 2",
    "Sage has no answer",
    "Sage is misled",
)


@pytest.mark.parametrize("module", MODULES)
def test_examples(module, monkeypatch):
    calls = Counter()
    recorder = Recorder(lambda call: calls.update([(call.name, verdict(call))]))
    for path, names in WATCHED.items():
        home, _, name = path.partition(".")
        cls = getattr(import_module(f"{PACKAGE}.{home}"), name)
        for name in names:
            # A cached method has its function as `f`.
            function = getattr(getattr(cls, name), "f", getattr(cls, name))
            if inspect.isfunction(function):
                monkeypatch.setattr(cls, name, recorder.wrapped(name, function), raising=False)
    slow = []
    for statements in examples(f"{PACKAGE}.{module}"):
        DECLARED.clear()
        slow += recorder.run(statements)
    counts = Counter(outcome for _, outcome in calls.elements() if outcome)
    agreeing = {name: count for (name, outcome), count in calls.items() if outcome == "agree"}
    print(f"\n{module}: {dict(counts)}\n  agreeing calls: {agreeing}\n  too long in Sage: {slow}")
    assert not counts.keys() - OUTCOMES
    assert counts["agree"] >= MODULES[module]
