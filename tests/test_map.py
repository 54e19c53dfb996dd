"""isogenie.map on the executors of the standard library."""

import multiprocessing
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import isogenie as iso

E = iso.MontgomeryCurve(iso.GF(431, 2), 6)
P, Q = E.torsion_basis(27)
KERNELS = [P + k * Q for k in range(27)]
ARGUMENTS = iso.MontgomeryCurve.isogeny, [E] * 27, KERNELS, [27] * 27


class Losing(ThreadPoolExecutor):
    """Loses the jobs whose numbers are listed."""

    def __init__(self, lost):
        super().__init__(1)
        self.lost, self.submitted = lost, 0

    def submit(self, *arguments):
        self.submitted += 1
        if self.submitted not in self.lost:
            return super().submit(*arguments)
        (future := Future()).cancel()
        return future


def test_threads_and_processes_agree_with_a_loop():
    expected = [E.isogeny(kernel, 27) for kernel in KERNELS]
    assert iso.map(*ARGUMENTS) == iso.map(*ARGUMENTS, chunksize=100) == expected
    assert iso.map(abs, iter([])) == []
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert iso.map(*ARGUMENTS, executor=pool, chunksize=4) == expected
        with pytest.raises(iso.KernelError, match="order"):
            iso.map(iso.MontgomeryCurve.isogeny, [E], [P], [9], executor=pool)


def test_lost_jobs_run_again_but_not_for_ever():
    with Losing({2, 700, 701}) as executor:
        assert iso.map(abs, range(0, -1000, -1), executor=executor) == list(range(1000))
        assert executor.submitted == 1003
    with Losing(range(9)) as executor, pytest.raises(CancelledError):
        iso.map(abs, [1], executor=executor)


def test_an_exception_of_the_function_is_raised_at_once():
    with Losing(()) as executor, pytest.raises(ZeroDivisionError):
        iso.map(divmod, [1], [0], executor=executor)
    assert executor.submitted == 1


def test_refusals():
    for arguments, options in [
        ((abs,), {}),
        ((abs, 5), {}),
        ((5, [1]), {}),
        ((divmod, [1, 2], [3]), {}),
        ((abs, [1]), {"chunksize": 0}),
        ((abs, [1]), {"executor": 4}),
    ]:
        with pytest.raises(iso.InputError):
            iso.map(*arguments, **options)
    with pytest.raises(iso.InputTypeError, match="Sage"):
        iso.from_sage(E)


def test_numpy_integers_stand_for_ints():
    n = pytest.importorskip("numpy").int64
    assert iso.MontgomeryCurve(iso.GF(n(431), n(2)), n(6)) == E
    assert (n(5) * P + Q * n(-1)).log(E.torsion_basis(n(27)), n(27)) == (5, 26)
    assert n(3) * E.A ** n(2) == 108 and E.random_point(n(1)) == E.random_point(1)
