"""Fields of any degree and their embeddings, against PARI."""

import pickle
from functools import reduce
from operator import add, mul

import pytest
from oracle import pari
from random_fields import BACKENDS, Twin

import isogenie as iso

SIZES = [(3, 5), (7, 16), (1019, 2), (2**64 - 59, 7), (2**31 - 1, 50), (5 * 2**248 - 1, 3)]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize(("p", "k"), SIZES)
def test_arithmetic_agrees_with_pari(p, k, dense, backend):
    twin = Twin(p, k, dense, backend)
    a = twin.element()
    b = twin.element()
    e = twin.rng.randrange(-(p**4), p**4)
    x, y = map(twin.theirs, (a, b))
    ours = [a + b, a * b, a / b, a**e, a.frobenius(3), a.frobenius(-1) ** p]
    assert list(map(twin.theirs, ours)) == [x + y, x * y, x / y, x**e, x**p**3, x]
    assert [int(a.norm()), int(a.trace())] == [x.norm().lift(), x.trace().lift()]
    assert Twin.over_fp(p, [int(c) for c in a.minpoly()]) == pari.minpoly(x)
    assert a.is_square() == bool(x.issquare())
    assert (a * a).sqrt(all=True) == sorted([a, -a])


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("p", "k", "n"), [(3, 1, 5), (3, 3, 3), (13, 4, 2), (83, 2, 11), (2**61 - 1, 3, 2)])
def test_extensions_hold_their_fields(p, k, n, backend):
    twin = Twin(p, k, k > 1, backend)
    K = twin.field
    L, embed = K.extension(n, map=True)
    assert L == iso.GF(p, k * n) == K.extension(n) and L.backend == backend
    assert embed == K.hom(L) == K.hom(embed.im_gens(), L)
    a = twin.element()
    f = twin.polynomial(3)
    assert embed(f(a)) == embed(f)(embed(a)) and embed.preimage(embed(f)) == f
    z = L.random_element(1)
    conjugates = [z.frobenius(k * i) for i in range(n)]
    assert embed.preimage(reduce(mul, conjugates)).norm() == z.norm()
    assert embed.preimage(reduce(add, conjugates)).trace() == z.trace()
    frobenius = L.hom([L.gen() ** p])
    assert (frobenius * embed)(a) == embed(a**p)


def test_the_ways_to_name_a_field():
    K = iso.GF(7, 3, modulus=[1, 1, 0, 1])
    x = iso.GF(7)["x"].gen()
    assert K == iso.GF(343, modulus=x**3 + x + 1) == iso.GF("7^3", "a", modulus=" t**3 + t - 6\r\n")
    assert iso.GF((7, 3), names=("a",), modulus=[2, 2, 0, 2], impl="pari_ffelt", proof=False) == K
    assert K == iso.GF(7).extension(x**3 + x + 1, "a") != iso.GF(7, 3)
    assert iso.GF(83**2) == iso.GF(83, 2) == iso.GF(83, 2, modulus="x^2 + 1")
    assert iso.GF(13, 2) == iso.GF(13**2, nonresidue=2)
    assert iso.GF(3**64).degree() == 64 and iso.GF(7, 1, modulus=[3, 1]) == iso.GF(7)
    assert repr(K) == "GF(7^3, z3^3 + z3 + 1 = 0)"


@pytest.mark.parametrize("name", [None, "a", "w_1", "α"])  # noqa: RUF001
def test_elements_are_read_as_they_are_printed(name):
    K = iso.GF(83, 5, name=name)
    z = K.random_element(1)
    assert K(str(z)) == K(z.coefficients()) == K(z.polynomial()) == pickle.loads(pickle.dumps(z)) == z
    assert K(f"{K.variable_name()}^7 - 1") == K.gen() ** 7 - 1
    assert K([3, 4]) == 3 + 4 * K.gen()


def test_the_habits_of_sage():
    F = iso.GF(5)
    K = iso.GF(5, 3)
    assert (K.zero(), K.one(), K.cardinality(), K.prime_subfield()) == (0, 1, 125, F)
    assert F(K(3)).parent() == F and iso.GF(5, 2)(K(3)) == 3
    assert K(3) in F and F(3) in K and K.gen() not in F and "a" not in K
    assert len(set(K)) == 125 and sorted(F) == list(F) == [0, 1, 2, 3, 4]
    assert F(1) < 2 <= K(2) < K.gen() and K.gen() >= F(4)
    assert K.random_element(7) == K.random_element(7)
    assert len({K.random_element() for _ in range(50)}) > 20


K = iso.GF(7, 2)
L = iso.GF(7, 4)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: iso.GF(7, 3, modulus=[-1, 0, 0, 1]), iso.InputError, "reducible"),
        (lambda: iso.GF(7, 3, modulus=[1, 0, 1]), iso.InputError, "degree 2"),
        (lambda: iso.GF(7, 2, modulus=[1, 0, 1], nonresidue=3), iso.InputError, "not both"),
        (lambda: iso.GF(7, 2, modulus=iso.GF(11, 2).modulus()), iso.MismatchError, "characteristic 11"),
        (lambda: iso.GF(7, 2, modulus="x^2 + y"), iso.InputError, "y"),
        (lambda: iso.GF(7, 2, modulus=5), iso.InputTypeError, "modulus"),
        (lambda: iso.GF(2**8), iso.NotPrimeError, "characteristic 2"),
        (lambda: iso.GF(2, 8), iso.NotPrimeError, "characteristic 2"),
        (lambda: iso.GF(15**2), iso.NotPrimeError, "composite"),
        (lambda: iso.GF(49, 2), iso.NotPrimeError, "composite"),
        (lambda: iso.GF(7, 513), iso.LimitError, "512"),
        (lambda: iso.GF(3**600), iso.LimitError, "512"),
        (lambda: iso.GF(2**521 - 1, 512), iso.LimitError, "262144"),
        (lambda: iso.GF(7, 2, name="a; b"), iso.InputError, "name"),
        (lambda: K.extension(257), iso.LimitError, "512"),
        (lambda: K.extension([1, 1, 1]), iso.InputTypeError, "degree"),
        (lambda: K.hom([1], L), iso.InputError, "no root"),
        (lambda: K.hom([], L), iso.InputError, "one image"),
        (lambda: L.hom(K), iso.MismatchError, "no embedding"),
        (lambda: K.hom(L).preimage(L.gen()), iso.MismatchError, "outside"),
        (lambda: K.gen() + L.gen(), iso.MismatchError, "embedding"),
        (lambda: iso.GF(7)(K.gen()), iso.MismatchError, "different fields"),
        (lambda: L([1] * 5), iso.InputError, "1 to 4"),
        (lambda: int(L.gen() ** 2 + 1 + L.gen() ** 3), iso.MismatchError, "outside"),
        (lambda: 1 / L(0), iso.DivisionByZeroError, "zero"),
    ],
)
def test_refusals(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.parametrize(("p", "k"), [(2**512 - 569, 512), (2**4253 - 1, 54), (3, 512)])
def test_products_and_inverses_at_the_limits(p, k):
    field = iso.GF(p, k)
    a = field.random_element(1)
    b = field.random_element(2)
    x, y, product, modulus = (
        Twin.over_fp(p, [int(c) for c in f])
        for f in (*(z.polynomial() for z in (a, b, a * b)), field.modulus())
    )
    assert product == x * y % modulus and a * b / b == a
