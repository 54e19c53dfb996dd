import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import isogenie as iso

P = 2**255 - 19
BACKENDS = [*iso.backends(), "ifma-model"]
integers = st.integers(-(2**300), 2**300)
seeded = settings(derandomize=True, database=None, max_examples=40, deadline=None)


@pytest.mark.parametrize("backend", BACKENDS)
@seeded
@given(a=integers, b=integers, n=st.integers(0, 2**600))
def test_prime_field_agrees_with_ints(backend, a, b, n):
    x = iso.GF(P, backend=backend)(a)
    results = [x + b, b - x, x * b, -x, x**n]
    assert [int(value) for value in results] == [(a + b) % P, (b - a) % P, a * b % P, -a % P, pow(a, n, P)]
    if a % P:
        assert int(b / x) == b * pow(a, -1, P) % P


@seeded
@given(integers, integers, integers, integers)
def test_quadratic_field_with_a_given_nonresidue(a, b, c, d):
    K = iso.GF(P, 2, nonresidue=2)
    assert (K((a, b)) * (c, d)).coefficients() == ((a * c + 2 * b * d) % P, (a * d + b * c) % P)
    assert K.gen() ** 2 == 2


def test_a_prime_is_an_int_an_expression_or_a_name():
    spellings = [2**216 * 3**137 - 1, "2^216*3^137-1", " 2**216 * 3**137 - 1 ", "sikep434"]
    assert len({iso.GF(p) for p in spellings}) == 1


def test_elements_of_equal_fields_and_of_the_subfield_mix():
    F, K = iso.GF(83), iso.GF(83, 2, backend="portable")
    assert F(2) * K((1, 1)) == K((1, 1)) * F(2) == (2, 2)
    assert F(5) + iso.GF(83, backend="portable")(80) == 2
    assert len({F(5), K(5), 5}) == 1
    assert F(5) != iso.GF(89)(5)


def test_a_counting_field_counts_an_isogeny():
    F = iso.GF(83, counting=True, sum_of_products="lazy")
    E = iso.MontgomeryCurve(F, 0)
    kernel, point = 12 * E.x_point(2), E.x_point(3)
    before = F.count()
    E.isogeny(kernel, 7, [point], check=False, algorithm="velu")
    cost = iso.isogeny_cost(7, algorithm="velu")
    assert F.count() == (before[0] + cost.M, before[1] + cost.S)


@pytest.mark.parametrize(
    ("action", "error", "cause"),
    [
        (lambda: iso.GF(3215031751), iso.NotPrimeError, "composite"),
        (lambda: iso.GF(2), iso.NotPrimeError, "even"),
        (lambda: iso.GF(-7), iso.NotPrimeError, "negative"),
        (lambda: iso.GF(2**16385 + 1), iso.LimitError, "16384"),
        (lambda: iso.GF("9^9^9^9"), iso.LimitError, "bits"),
        (lambda: iso.GF(7.0), iso.InputTypeError, "float"),
        (lambda: iso.GF(7, 0), iso.LimitError, "from 1 to 512"),
        (lambda: iso.GF(13, nonresidue=2), iso.InputError, "degree 2"),
        (lambda: iso.GF(13, 2, nonresidue=4), iso.InputError, "square"),
        (lambda: iso.GF(7, backend="gpu"), iso.BackendError, "portable"),
        (lambda: iso.GF(7, sum_of_products="fast"), iso.InputError, "interleaved"),
        (lambda: iso.GF(7)(1) + iso.GF(11)(1), iso.MismatchError, "different fields"),
        (lambda: iso.GF(7)((1, 1)), iso.MismatchError, "Fp2"),
        (lambda: iso.GF(7, 2)((1, 2, 3)), iso.InputError, "two coefficients"),
        (lambda: iso.GF(7)(None), iso.InputTypeError, "NoneType"),
        (lambda: 1 / iso.GF(7)(7), iso.DivisionByZeroError, "zero"),
    ],
)
def test_bad_input_is_named(action, error, cause):
    with pytest.raises(error, match=cause):
        action()


@pytest.mark.skipif("ifma" in iso.backends(), reason="this CPU has every backend")
def test_a_backend_that_the_cpu_lacks_is_refused():
    with pytest.raises(iso.BackendError, match="lacks"):
        iso.GF(7, backend="ifma")


def test_the_environment_sets_the_default_backend():
    command = [sys.executable, "-c", "import isogenie; print(isogenie.GF(7).backend)"]
    output = subprocess.check_output(command, env={**os.environ, "ISOGENIE_BACKEND": "Portable"}, text=True)
    assert output.strip() == "portable"
