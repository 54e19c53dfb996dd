"""Verification of SQIsign 3.0 signatures. There is no signing, and nothing here is audited.

>>> verify("sqisign3-1", bytes(83), b"message", bytes(200))
False
>>> SQIsign("sqisign3-1").why_invalid(bytes(65), b"message", bytes(148))
'a public key of 65 bytes belongs to SQIsign 2.0, but only version 3.0 is supported'
"""

from functools import lru_cache

from ._core import SQIsign, default_backend

__all__ = ["SQIsign", "verify"]

_scheme = lru_cache(maxsize=8)(SQIsign)


def verify(
    name: str,
    pk: bytes | bytearray | memoryview,
    message: bytes | bytearray | memoryview,
    signature: bytes | bytearray | memoryview,
) -> bool:
    """Whether the signature is valid in the set "sqisign3-1", "sqisign3-3" or "sqisign3-5".

    Malformed bytes give False. `SQIsign.why_invalid` gives the reason.
    """
    # The constructor refuses any other type by name, where the cache would say that it is unhashable.
    scheme = _scheme(name, default_backend()) if isinstance(name, str) else SQIsign(name)
    return scheme.verify(pk, message, signature)
