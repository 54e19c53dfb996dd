"""SIKE is broken: anyone can compute a private key from its public key. Protect nothing with it.

>>> scheme = SIKE("SIKEp434")
>>> pk, sk = scheme.keygen()
>>> ct, ss = scheme.encapsulate(pk)
>>> scheme.decapsulate(sk, ct) == ss
True
"""

from .._core import SIKE

__all__ = ["SIKE"]
