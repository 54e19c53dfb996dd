"""A CSIDH key exchange on a prime that was found a moment ago. The size is a toy's."""

import isogenie as iso
from isogenie.csidh import CSIDH

# p = 4 * 3 * 5 * ... * 173 * f - 1, where f is one more prime.
prime = next(iso.primes({2: 2}, odd_primes=39, cofactors="179..10000", prime_cofactor=True))
degrees = [degree for degree, _ in prime.factors if degree > 2] + [prime.cofactor]
print(
    f"p has {prime.p.bit_length()} bits, and p + 1 has {len(degrees)} odd prime factors up to {max(degrees)}"
)

scheme = CSIDH(degrees, bounds=3)
alice, bob = scheme.generate(), scheme.generate()

# Public keys travel as bytes, and are validated on arrival.
from_alice = scheme.public_key(bytes(alice.public_key()))
from_bob = scheme.public_key(bytes(bob.public_key()))
assert iso.MontgomeryCurve(iso.GF(prime), from_alice.A).is_supersingular()

secret = alice.exchange(from_bob)
assert secret == bob.exchange(from_alice)
print("both have the secret", secret.hex())
