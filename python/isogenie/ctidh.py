"""CTIDH: constant-time key exchange, with the keys and shared secrets of highctidh.

The quantum security of the 511- and 512-bit sets is disputed, and nothing here is audited.

>>> scheme = CTIDH("ctidh-512")
>>> alice, bob = scheme.generate(), scheme.generate()
>>> received = scheme.public_key(bytes(bob.public_key()))
>>> alice.exchange(received) == bob.exchange(alice.public_key())
True
"""

from ._core import CTIDH
from ._core import CtidhPrivateKey as PrivateKey
from ._core import CtidhPublicKey as PublicKey

__all__ = ["CTIDH", "PrivateKey", "PublicKey"]
