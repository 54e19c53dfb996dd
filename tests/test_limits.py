"""Input past a limit of docs/limits.md is refused, in a process that has little memory and time."""

import multiprocessing
import sys
from pathlib import Path

import pytest

import isogenie as iso
from isogenie.cli import main
from isogenie.csidh import CSIDH

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, rlimits and /dev/zero")

ENDLESS = "/dev/zero"
E = iso.MontgomeryCurve(iso.GF("2^521 - 1"), 0)
X = E.x_point(2)


def command(*arguments):
    try:
        main(arguments, standalone_mode=False)
    except Exception as error:
        raise error.__cause__ or error from None


CALLS = {
    "p": lambda: iso.GF(2**16384 + 1),
    "a tower of powers": lambda: iso.GF("9^9^9^9"),
    "a long expression": lambda: iso.GF("1+" * 16384 + "1"),
    "a deep expression": lambda: iso.GF("(" * 65 + "83" + ")" * 65),
    "a prime degree": lambda: E.isogeny(X, 2**32 + 15, check=False),
    "a degree that rho cannot split": lambda: E.isogeny(X, (2**89 - 1) * (2**107 - 1), check=False),
    "memory": lambda: E.isogeny(X, 2**32 - 5, check=False, algorithm="velu"),
    "a torsion order": lambda: E.torsion_basis(2**32769),
    "a ladder": lambda: E.three_point_ladder(X, X, X, 1, bits=65537),
    "a counted degree": lambda: iso.isogeny_cost(2**24 + 1),
    "counted points": lambda: iso.isogeny_cost(7, 65),
    "an addition chain": lambda: iso.addition_chain(2**16384),
    "candidates": lambda: iso.primes({2: 2}, odd_primes=10**9),
    "combinations": lambda: iso.primes({2: "1..725", 3: "1..725"}),
    "a PMNS search": lambda: iso.pmns_bases("p736", max_e=2**24 + 1),
    "a CSIDH prime": lambda: CSIDH(range(3, 10**5, 2)),
    "a CSIDH bound": lambda: CSIDH([3, 5, 7], bounds=128),
    "a CSIDH exponent": lambda: CSIDH([3, 5, 7]).act_vartime(0, [2**31, 1, 1]),
    "a file of cases": lambda: command("isogeny", ENDLESS),
    "a key file": lambda: command("ctidh", "public", ENDLESS),
}


def refuse(call):
    import resource

    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (512 << 20),) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    with pytest.raises(iso.LimitError):
        call()


@pytest.mark.parametrize("name", CALLS)
def test_refused(name):
    worker = multiprocessing.get_context("fork").Process(target=refuse, args=[CALLS[name]])
    worker.start()
    worker.join()
    assert worker.exitcode == 0


@pytest.mark.parametrize("degree", [7, 3 * 7])
def test_the_memory_limit_counts_the_points(degree):
    E = iso.MontgomeryCurve(iso.GF(83), 0)
    K = 84 // degree * E.x_point(5)
    points = [E.x_point(x % 83) for x in range(2500)]
    with pytest.raises(iso.LimitError, match="memory limit"):
        E.isogeny(K, degree, points * 20, check=False, memory_limit=4 << 20)
    images = E.isogeny(K, degree, points, check=False, memory_limit=4 << 20).images
    assert list(images) == (E.isogeny(K, degree, check=False).map(points[:83]) * 31)[:2500]


@pytest.mark.parametrize(
    "model", [iso.MontgomeryCurve.montgomery_model, iso.MontgomeryCurve.short_weierstrass_model]
)
def test_the_memory_limit_counts_full_points_and_holds_for_every_kernel(model):
    E = model(iso.MontgomeryCurve(iso.GF(83), 0))
    K, P = 12 * E.gens()[0], E.random_point(1)
    for kernel in K, [K, 2 * K], E.isogeny(K).kernel_polynomial():
        with pytest.raises(iso.LimitError, match="memory limit"):
            E.isogeny(kernel, points=[P] * 50_000, memory_limit=8 << 20)
        assert E.isogeny(kernel, points=[P] * 500, memory_limit=8 << 20).images == (E.isogeny(K)(P),) * 500
