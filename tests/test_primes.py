import json
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from itertools import islice

import gmpy2
import pytest
from click.testing import CliRunner

import isogenie as iso
from isogenie.cli import main

SEARCH = {"factors": {2: range(60, 64), 3: "38..40"}, "cofactors": "1..200", "signs": (-1, 1)}


@pytest.fixture(scope="module")
def whole():
    return list(iso.primes(**SEARCH))


def run(arguments):
    return CliRunner().invoke(main, ["primes", *arguments.split()])


def test_finds_what_gmpy2_finds_once(whole):
    products = {f * 2**a * 3**b for a in range(60, 64) for b in range(38, 41) for f in range(1, 201)}
    expected = sorted(n + sign for n in products for sign in (-1, 1) if gmpy2.is_prime(n + sign))
    assert sorted(prime.p for prime in whole) == expected
    for prime in whole:
        (_, a), (_, b) = prime.factors
        assert (
            prime.cofactor * 2**a * 3**b + prime.sign == iso.GF(str(prime)).order() == iso.GF(prime).order()
        )
    assert pickle.loads(pickle.dumps(whole)) == whole


def test_shards_give_the_whole(whole):
    assert [prime for i in range(7) for prime in iso.primes(**SEARCH, shard=(i, 7), threads=1)] == whole
    assert [prime.p for i in range(5) for prime in iso.primes({2: 3}, shard=(i, 5))] == [7]


def test_an_endless_search_streams():
    assert [str(prime) for prime in islice(iso.primes({2: 248}, cofactors="1.."), 1)] == ["2^248*5-1"]
    with ThreadPoolExecutor(1) as executor:
        search = iso.primes({2: 248}, cofactors="1..", executor=executor)
        assert next(search).cofactor == 5
        search.close()


def test_processes_give_the_whole_and_report_progress(whole):
    fractions = []
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        assert list(iso.primes(**SEARCH, executor=executor, progress=fractions.append)) == whole
    assert fractions == sorted(fractions) and fractions[0] < fractions[-1] == 1


class Unreliable(ThreadPoolExecutor):
    """Loses one job in every `period`, by an error or by cancelling it."""

    def __init__(self, period):
        super().__init__(2)
        self.period, self.jobs = period, 0

    def submit(self, *job):
        self.jobs += 1
        if self.jobs % self.period:
            return super().submit(*job)
        lost = Future()
        lost.cancel() if self.jobs % 3 == 0 else lost.set_exception(ConnectionError("worker lost"))
        return lost


def test_lost_jobs_are_run_again(whole):
    with Unreliable(2) as executor:
        assert list(iso.primes(**SEARCH, executor=executor)) == whole
    with Unreliable(1) as executor, pytest.raises(ConnectionError):
        list(iso.primes(**SEARCH, executor=executor))


def test_ranking(whole):
    costs = [prime.chain_cost for prime in iso.rank_primes(whole[:8])]
    assert costs == sorted(costs) and costs[0] < costs[-1]
    found = [next(iso.primes(shape, cofactors="1..")) for shape in ({3: 150}, {2: 130, 3: 70}, {2: 248})]
    assert iso.rank_primes(found, "kernel") == found[::-1]
    assert [(prime.kernel.limbs, prime.kernel.zero_limbs) for prime in found] == [(4, 0), (4, 2), (4, 3)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"factors": {2: range(5, 5)}}, "exponents of 2 is empty"),
        ({"cofactors": "9..3"}, "cofactors is empty"),
        ({"cofactors": range(1, 9, 2)}, "step 1"),
        ({"cofactors": 0}, "start at 1"),
        ({"cofactors": 2**64}, "too large"),
        ({"bits": 500}, "empty"),
        ({"bits": "1..20000"}, "too large"),
        ({"factors": {2: "1.."}}, "too large"),
        ({"factors": {2: -1}}, "negative"),
        ({"factors": {6: 1}}, "not a prime"),
        ({"factors": [2, 3]}, "must map"),
        ({"signs": 0}, "sign"),
        ({"shard": (4, 4)}, "no shard 4 of 4"),
        ({"threads": 10**6}, "threads"),
        ({"executor": 4}, "Executor"),
    ],
)
def test_refusals_come_at_once_and_name_the_cause(arguments, cause):
    with pytest.raises(iso.IsogenieError, match=cause):
        iso.primes(**{"factors": {2: 10}, **arguments})


def test_the_command():
    assert run("2^1.. 3**1.. --bits 434 --balance 4").stdout.split() == ["2^216*3^137-1", "434", "bits"]
    lines = run("2^2 --odd-primes 73 --cofactors 1..600 --prime-cofactor --json").stdout.splitlines()
    assert hex(iso.GF("csidh-512").order()) in [json.loads(line)["p"] for line in lines]
    assert run("2^248 --cofactors 1..999 --rank chain").stdout.startswith("2^248*5-1 ")
    assert len(run("2^64*3 --cofactors 1.. --sign both --limit 3").stdout.splitlines()) == 3
    assert run("--odd-primes 5 --cofactors 1..20").stdout.startswith("3*5*7*11*13*2-1 ")
    assert run("2^2·3 --cofactors 1..9").stdout.startswith("2^2*3-1 ")
    assert "no prime" in run("2^4").stderr
    refused = run("2^9..8")
    assert refused.exit_code == 1 and "empty" in refused.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and limits the address space")
def test_threads_end_with_each_batch_and_their_refusal_is_named():
    script = """if True:
        import os, resource, time, isogenie as iso
        waiting = iso.primes({2: 248}, cofactors="1..10^6", threads=4)
        next(waiting)
        time.sleep(0.05)  # The kernel lists a joined thread a moment longer.
        print(len(os.listdir("/proc/self/task")))
        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + (256 << 20),) * 2)
        try:
            next(iso.primes({2: "200..400"}, cofactors="1..50", threads=64))
        except iso.LimitError as error:
            print(error)
    """
    # Two stacks of this size do not fit under the cap.
    environment = os.environ | {"RUST_MIN_STACK": str(1 << 30)}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True, timeout=60)
    assert output.startswith("1\nthe system refused to start the threads")
