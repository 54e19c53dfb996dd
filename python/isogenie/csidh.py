"""CSIDH on any list of primes: a variable-time action for research, and a constant-time key exchange.

The quantum security of CSIDH-512 is disputed, and nothing here is audited.

>>> scheme = CSIDH("csidh-512")
>>> alice, bob = scheme.generate(), scheme.generate()
>>> alice.public_key().A == scheme.act_vartime(0, alice.exponents())
True
>>> alice.exchange(bob.public_key()) == bob.exchange(alice.public_key())
True
"""

from ._core import CSIDH
from ._core import CsidhPrivateKey as PrivateKey
from ._core import CsidhPublicKey as PublicKey

__all__ = ["CSIDH", "PrivateKey", "PublicKey"]
