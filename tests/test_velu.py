import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import cypari2
import gmpy2
import pytest

import isogenie as iso

pari = cypari2.Pari(size=64 << 20)
BACKENDS = [*iso.backends(), "ifma-model"]


def supersingular(degree, bits, **options):
    """A curve with A = 0, and a kernel of this prime order."""
    step = 4 * degree
    p = next(p for p in range((2**bits // step + 1) * step - 1, 2 ** (bits + 1), step) if gmpy2.is_prime(p))
    E = iso.MontgomeryCurve(iso.GF(p, **options), 0)
    return E, next(K for x in range(2, 99) if not (K := (p + 1) // degree * E.x_point(x)).is_zero())


def pari_isogeny(p, A, kernel, x):
    """The codomain's j, and x*a/b of the image on its short Weierstrass model, over the kernel's twist."""
    B = pari.Mod(kernel**3 + A * kernel**2 + kernel, p)
    E = pari.ellinit([0, A * B, 0, B**2, 0])
    coefficients, (numerator, _, denominator) = pari.ellisogeny(E, [B * kernel, B**2])
    image = pari.subst(numerator, "x", B * x) / pari.subst(denominator, "x", B * x) ** 2
    return int(pari.ellinit(coefficients).j()), weber(
        coefficients[1], coefficients[3], coefficients[4], image
    )


def weber(a2, a4, a6, x):
    third = a2 / 3
    return int((x + third) * (a4 - a2 * third) / (a6 - a4 * third + 2 * third**3))


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("degree", "bits"), [(3, 40), (17, 64), (73, 127), (191, 255), (101, 1023)])
def test_agrees_with_pari(backend, degree, bits):
    E, kernel = supersingular(degree, bits, backend=backend)
    F, p = E.base_field(), E.base_field().characteristic()
    expected = pari_isogeny(p, 0, int(kernel.x()), 5)
    for algorithm in [None, "velu", "sqrt-velu", "sqrt-velu-original"]:
        phi = E.isogeny(kernel, degree, [E.x_point(5)], algorithm=algorithm)
        codomain = phi.codomain()
        assert (codomain.j_invariant(), weber(codomain.A, F(1), F(0), phi.images[0].x())) == expected
        assert phi(E.x_point(5)) == phi.images[0]


def test_a_chosen_partition_and_special_points():
    E, kernel = supersingular(191, 100)
    points = [E.x_point(x) for x in (0, 1, -1, None)] + [5 * kernel]
    phi = E.isogeny(kernel, 191, points, partition=(7, 6))
    assert phi.codomain() == E.isogeny(kernel, 191).codomain()
    assert [P.x() for P in phi.images] == [0, 1, -1, None, None]
    assert phi.map(points * 5) == list(phi.images) * 5


def test_costs():
    velu, original, final = (
        iso.isogeny_cost(587, algorithm=name) for name in ("velu", "sqrt-velu-original", "sqrt-velu")
    )
    assert final.M + final.S < original.M + original.S < velu.M + velu.S


E, KERNEL = supersingular(191, 100)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"degree": 0}, iso.InputError, "positive"),
        ({"degree": -191}, iso.InputError, "positive"),
        ({"degree": 193}, iso.KernelError, "not the degree"),
        ({"degree": 3 * 191}, iso.KernelError, "not the degree"),
        ({"degree": 2**61 - 1, "check": False}, iso.LimitError, r"2\^32"),
        ({"degree": 2**32 - 5, "check": False, "memory_limit": 10**6}, iso.LimitError, "needs about"),
        ({"kernel": 5}, iso.InputTypeError, "x_point"),
        ({"points": [iso.MontgomeryCurve(E.base_field(), 6).x_point(1)]}, iso.MismatchError, "another curve"),
        ({"points": [iso.MontgomeryCurve(iso.GF(7), 0).x_point(1)]}, iso.MismatchError, "different fields"),
        ({"threads": 0}, iso.InputError, "threads"),
        ({"partition": (7, 7)}, iso.InputError, "does not fit"),
        ({"algorithm": "kohel"}, iso.InputError, "sqrt-velu"),
    ],
)
def test_bad_input_is_named(options, error, cause):
    with pytest.raises(error, match=cause):
        E.isogeny(**{"kernel": KERNEL, "degree": 191, **options})


def test_a_singular_curve_is_refused():
    with pytest.raises(iso.SingularCurveError):
        iso.MontgomeryCurve(iso.GF(83), 81)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_long_work(threads):
    curve, kernel = supersingular(2**32 - 5, 255)
    reports = []

    def press_ctrl_c(fraction):
        reports.append(fraction)
        threading.Thread(target=signal.raise_signal, args=[signal.SIGINT]).start()

    # The handler that cypari2 installs does nothing once another test has replaced and restored it.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            curve.isogeny(kernel, 2**32 - 5, threads=threads, progress=lambda x: reports or press_ctrl_c(x))
    finally:
        signal.signal(signal.SIGINT, previous)
    assert 0 <= reports[0] < 1


def large_codomain(threads):
    curve, kernel = supersingular(100_003, 255)
    return int(curve.isogeny(kernel, 100_003, threads=threads).codomain().A)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_threads_and_then_a_forked_worker_agree():
    expected = large_codomain(2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(large_codomain, [1, 3]).get(60) == [expected] * 2


def test_one_curve_serves_many_python_threads():
    curve, kernel = supersingular(587, 511)
    with ThreadPoolExecutor(8) as pool:
        codomains = pool.map(
            lambda n: curve.isogeny(n * kernel, 587, [kernel] * (n % 4)).codomain(), range(1, 65)
        )
    assert len(set(codomains)) == 1


def test_the_largest_prime_on_a_small_stack():
    def work():
        # The Mersenne prime 2^11213 - 1 has only 2-power torsion, so any point stands for a kernel.
        curve = iso.MontgomeryCurve(iso.GF("2^11213 - 1"), 6)
        options = {"kernel": curve.x_point(3), "degree": 101, "points": [curve.x_point(1)], "check": False}
        return [curve.isogeny(**options, threads=threads).images[0] for threads in (1, 2)]

    previous = threading.stack_size(512 << 10)
    try:
        with ThreadPoolExecutor(1) as pool:
            first, second = pool.submit(work).result()
    finally:
        threading.stack_size(previous)
    assert first == second
