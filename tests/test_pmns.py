"""The search for PMNS bases, and the backend, from Python and the command line."""

import json
import random

import pytest
from click.testing import CliRunner

import isogenie as iso
from isogenie.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["pmns", *arguments])


@pytest.mark.parametrize("prime", ["SIKEp434", "SIKEp503", "SIKEp751", "2^521-1", "3*2^189+1"])
def test_each_basis_satisfies_its_definition_and_its_bounds(prime):
    p, bases = iso.GF(prime).characteristic(), iso.pmns_bases(prime)
    assert [b.selected for b in bases].count(True) == 1
    assert [(b.k, b.cost) for b in bases] == sorted((b.k, b.cost) for b in bases)
    for b in bases:
        rho = 1 << b.rho_bits
        assert b.g % b.e == 0 and abs(b.g ** (b.n // b.k) // b.e - 1) == p
        assert b.k == 1 or pow(b.g, p >> 1, p) == p - 1
        assert 0 < b.products * (1 + (b.n - 1) * abs(b.e)) * rho**2 <= (rho - abs(b.g)) << (64 * b.words)


def test_the_search_misses_no_planted_basis():
    rng, planted = random.Random(1), 0
    while planted < 12:
        n, e = rng.randrange(2, 6), rng.choice([1, 2, -2, 3, -5, 6, 1009])
        g = 2 * abs(e) * (rng.getrandbits(40) | 1)
        try:
            bases = iso.pmns_bases(abs(g**n // e - 1), max_e=2000)
        except iso.NotPrimeError:
            continue
        assert (1, n, e, g) in [(b.k, b.n, b.e, b.g) for b in bases]
        planted += 1


@pytest.mark.parametrize("prime", ["p736", "SIKEp503", "SIKEp751", "2^127-1"])
def test_the_backend_agrees_with_integers(prime):
    K, rng = iso.GF(prime, 2, backend="pmns"), random.Random(2)
    p = K.characteristic()
    assert K.backend == "pmns"
    for _ in range(20):
        a, b, c, d = (rng.choice([0, 1, p - 1, rng.randrange(p)]) for _ in range(4))
        x, y = K((a, b)), K((c, d))
        assert (x * y - x).coefficients() == ((a * c - b * d - a) % p, (a * d + b * c - b) % p)
        assert x == 0 or y / x * x == y


def test_an_odd_isogeny_is_the_same_on_pmns():
    def image(backend):
        E = iso.MontgomeryCurve(iso.GF("p736", backend=backend), 0)
        kernel = (E.base_field().characteristic() + 1) // 3**5 * E.x_point(5)
        phi = E.isogeny(kernel, 3**5, points=[E.x_point(7)], check=False)
        return phi.codomain().A.coefficients(), phi.images[0].x().coefficients()

    assert image("pmns") == image("portable")


def test_refusals():
    assert iso.pmns_bases("csidh-512") == []
    with pytest.raises(iso.BackendError, match="no special PMNS basis"):
        iso.GF("csidh-512", backend="pmns")
    for p in ["2^11-1", -7, 0, 2]:
        with pytest.raises(iso.NotPrimeError):
            iso.pmns_bases(p)
    with pytest.raises(iso.LimitError, match="limited"):
        iso.pmns_bases("p736", max_e=1 << 25)
    for arguments, cause in [(["csidh-512"], "no special PMNS basis"), (["15"], "composite"), (["2^"], "")]:
        result = run(*arguments)
        assert result.exit_code == 1 and result.stderr.startswith("Error: ") and cause in result.stderr


def test_the_command_shows_the_papers_bases():
    rows = [line.split() for line in run("sikep503").output.splitlines()]
    assert {("10x1", "2^25*3^16"), ("3x3", "2^84*3^53")} <= {(row[0], row[-1]) for row in rows}
    assert len(run("SIKEp503", "--all").output.splitlines()) > len(rows)
    best = json.loads(run("2**361 * 3**236 - 1", "--json").output.splitlines()[0])
    assert (best["n"], best["words"], best["e"], best["g"], best["products"]) == (4, 3, 8, "2^91*3^59", 1)
