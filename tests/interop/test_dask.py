"""The prime search and isogenie.map on a Dask cluster on loopback, with a worker killed at work."""

import os
import signal
import time

import pytest
from distributed import Client, LocalCluster

import isogenie as iso


@pytest.fixture
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def test_a_killed_worker_loses_and_repeats_no_prime(client):
    query = {"factors": {2: 253, 3: 161}, "cofactors": "1..150000"}
    workers, found = client.run(os.getpid), []
    for prime in iso.primes(**query, executor=client.get_executor()):
        if not found:
            busy = [address for address, jobs in client.processing().items() if jobs]
            os.kill(workers[busy[0]], signal.SIGKILL)
        found.append(prime)
    assert found == list(iso.primes(**query))
    assert len(set(found)) == len(found) > 100


def test_map_survives_a_killed_worker(client, tmp_path):
    def walk(kernel, fatal):
        if fatal and not (marker := tmp_path / "killed").exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.01)
        return kernel.curve().isogeny(kernel, 3**137, points=[kernel.curve().random_point(1)])

    P, Q = iso.MontgomeryCurve(iso.GF("2^216*3^137 - 1", 2), 6).torsion_basis(3**137)
    kernels = [P + k * Q for k in range(20)]
    found = iso.map(walk, kernels, [k == 7 for k in range(20)], executor=client.get_executor())
    expected = [walk(kernel, False) for kernel in kernels]
    assert (tmp_path / "killed").exists()
    assert [(phi.codomain(), phi.images) for phi in found] == [
        (phi.codomain(), phi.images) for phi in expected
    ]


def test_map_runs_equal_jobs_separately_and_raises_their_errors(client):
    E = iso.MontgomeryCurve(iso.GF("2^127 - 1"), 0)
    assert len(set(iso.map(iso.MontgomeryCurve.random_point, [E] * 5, executor=client.get_executor()))) == 5
    with pytest.raises(iso.NotOnCurveError):
        iso.map(E, [1], [1], executor=client.get_executor())
