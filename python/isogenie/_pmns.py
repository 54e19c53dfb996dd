"""The special PMNS bases of a prime."""

from dataclasses import dataclass
from typing import SupportsIndex

from ._core import special_bases


@dataclass(frozen=True, repr=False)
class PMNSBasis:
    """A special basis: polynomials modulo X^n - e, read at a root gamma with gamma^k = g.

    `terms` and `products` are proved for signed coefficients below 2^rho_bits.
    """

    __module__ = "isogenie"

    k: int
    """1 for a basis of Fp, 2 for one of Fp2."""
    n: int
    """The number of coefficients."""
    words: int
    """The 64-bit words in a coefficient. A reduction divides by 2^(64*words)."""
    e: int
    """gamma^n."""
    g: int
    """gamma^k."""
    g_expression: str
    """g as text, in powers of its small primes."""
    rho_bits: int
    """A reduced coefficient is below 2^rho_bits in absolute value."""
    terms: int
    """How many reduced values may be added before a reduction of the coefficients; at most 2^64 - 1."""
    products: int
    """How many products one Montgomery reduction takes; at most 2^64 - 1."""
    cost: int
    """An estimate of one product in Fp2, in word products."""
    selected: bool
    """Whether backend="pmns" computes in this basis on the CPU that found it."""

    def __repr__(self) -> str:
        modulus = f"X^{self.n} {'+' if self.e < 0 else '-'} {abs(self.e)}"
        root = f"{'gamma' if self.k == 1 else 'gamma^2'} = {self.g_expression}"
        return f"<PMNSBasis {self.n}x{self.words}: k = {self.k}, E = {modulus}, {root}>"


def pmns_bases(p: SupportsIndex | str, *, max_e: SupportsIndex | str | None = None) -> list[PMNSBasis]:
    """The special bases of Fp, then of Fp2, with |e| <= max_e and proved bounds; each kind cheapest first.

    max_e is 2^20 unless given, and at most 2^24. Most primes have no such basis.

    >>> pmns_bases("p736")[0]
    <PMNSBasis 4x3: k = 1, E = X^4 - 8, gamma = 2^91*3^59>
    """
    return [PMNSBasis(**fields) for fields in special_bases(p, max_e)]
