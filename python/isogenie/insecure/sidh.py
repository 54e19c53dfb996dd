"""SIDH is broken: anyone can compute a private key from its public key. Protect nothing with it.

>>> scheme = SIDH("SIKEp434")
>>> (pk_a, sk_a), (pk_b, sk_b) = scheme.keygen("alice"), scheme.keygen("bob")
>>> scheme.exchange("alice", sk_a, pk_b) == scheme.exchange("bob", sk_b, pk_a)
True
"""

from .._core import SIDH

__all__ = ["SIDH"]
