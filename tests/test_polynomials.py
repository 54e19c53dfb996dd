"""Polynomials over any field, against PARI."""

import pytest
from oracle import pari
from random_fields import BACKENDS, Twin

import isogenie as iso

SIZES = [(3, 1), (3, 4), (1019, 2), (2**61 - 1, 1), (2**31 - 1, 3), (5 * 2**248 - 1, 1)]
fields = pytest.mark.parametrize(("p", "k"), SIZES)
backends = pytest.mark.parametrize("backend", BACKENDS)


@fields
@backends
def test_arithmetic_agrees_with_pari(p, k, backend):
    twin = Twin(p, k, k > 1, backend)
    for degrees in [(4, 2, 3), (130, 60, 15)]:
        f, g, h = map(twin.polynomial, degrees)
        a, b, c = map(twin.theirs, (f, g, h))
        z = twin.element()
        e = twin.rng.getrandbits(40)
        ours = [f * g - h, *divmod(f, g), f.derivative(), f(z), h(h), pow(f, e, h)]
        values = [pari.subst(a, "x", twin.theirs(z)), pari.subst(c, "x", c)]
        theirs = [a * b - c, *pari.divrem(a, b), a.deriv(), *values, (pari.Mod(a, c) ** e).lift()]
        assert list(map(twin.theirs, ours)) == theirs
        d, u, v = (f * h).xgcd(g * h)
        common = pari.gcd(a * c, b * c)
        assert twin.theirs(d) == common / common.pollead() and d == (f * h).gcd(g * h) == (u * f + v * g) * h
        if f.gcd(g) == 1:
            assert f.inverse_mod(g) * f % g == 1 == pow(f, -2, g) * f**2 % g


@fields
@backends
def test_factors_agree_with_pari(p, k, backend):
    twin = Twin(p, k, k > 1, backend)
    for shape in [[(9, 1)], [(1, 1)] * 5 + [(2, 3), (3, 1)], [(2, 2), (14, 1)]]:
        f = twin.ring(2)
        for degree, multiplicity in shape:
            f *= twin.polynomial(degree) ** multiplicity
        theirs = {str(g / g.pollead()): n for g, n in zip(*pari.factor(twin.theirs(f)), strict=True)}
        factors = f.factor()
        assert {str(twin.theirs(g)): n for g, n in factors} == theirs
        assert f.roots() == [(-g[0], n) for g, n in factors if g.degree() == 1]
        assert f.is_irreducible() == (factors == [(f.monic(), 1)])
        assert all(g.is_irreducible() for g, _ in factors)


def test_polynomials_are_read_as_they_are_printed():
    K = iso.GF(83, 3, name="a")
    a = K.gen()
    R = iso.PolynomialRing(K, "t")
    t = R.gen()
    f = R.random_element(6, seed=1)
    assert R(str(f)) == R(f.list()) == R(list(f)) == f and f.parent() == R and f.degree() == 6
    assert str((a + 1) * t**2 + 2 * a * t + a + 3) == "(a + 1)*t^2 + 2*a*t + a + 3"
    assert R("-(a + 1)*t**2 - t*a + (2)") == -(a + 1) * t**2 - a * t + 2
    assert (R(0).degree(), R([]), R(a), f[7], f[-1]) == (-1, 0, a, 0, 0)
    assert (t**2 + 5).coefficients() == [5, 1] and len({t, R("t"), R(3), 3}) == 2


def test_polynomials_over_fp_meet_extensions():
    x = iso.GF(83)["x"].gen()
    K = iso.GF(83, 2)
    i = K.gen()
    assert (x**2 + 1)(i) == 0 and (x + i) * (x - i) == x**2 + 1
    assert (x**2 + 1).roots() == [] and (x**2 + 1).roots(K, multiplicities=False) == [-i, i]
    assert (x**2 - 1) / (x - 1) == x + 1 and x / 2 == 42 * x


x = iso.GF(7)["x"].gen()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: x % 0, iso.DivisionByZeroError, "zero polynomial"),
        (lambda: pow(x, 2, 0 * x), iso.DivisionByZeroError, "zero polynomial"),
        (lambda: x.inverse_mod(x**2), iso.DivisionByZeroError, "common factor"),
        (lambda: (0 * x).roots(), iso.InputError, "every element"),
        (lambda: (0 * x).factor(), iso.InputError, "no factorisation"),
        (lambda: x / (x + 1), iso.InputError, "remainder"),
        (lambda: x**-1, iso.InputError, "negative"),
        (lambda: x**10**30, iso.LimitError, "at most"),
        (lambda: x.parent()("x^4000000000"), iso.LimitError, "at most"),
        (lambda: x.parent()("(x + 1)^2"), iso.InputError, "power of x"),
        (lambda: x.parent()(1.5), iso.InputTypeError, "polynomial"),
        (lambda: x + iso.GF(11)["x"].gen(), iso.MismatchError, "different fields"),
        (lambda: iso.PolynomialRing(7), iso.InputTypeError, "GF"),
        (lambda: iso.GF(7, 2)["i"], iso.InputError, "already"),
    ],
)
def test_refusals(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_factoring_reports_progress():
    f = iso.PolynomialRing(iso.GF("2^255 - 19")).random_element(120, seed=1)
    fractions = []
    assert f.factor(progress=fractions.append) == f.factor()
    assert fractions == sorted(fractions) and 0 < fractions[0] < fractions[-1] < 1
    with pytest.raises(ZeroDivisionError):
        f.roots(progress=lambda _: 1 / 0)
