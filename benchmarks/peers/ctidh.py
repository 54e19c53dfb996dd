"""Isogenies and CTIDH beside highctidh, whose C functions are called directly."""

import ctypes
import random
from collections.abc import Iterator
from functools import partial

import highctidh

import isogenie as iso
from isogenie.ctidh import CTIDH

from .race import Job, Runner, timed

PEER = "highctidh"
ABSCISSAS = 5, 7


def odd_kernel(curve: iso.MontgomeryCurve, degree: int) -> iso.Point:
    """A point of this prime order on a supersingular curve over Fp; the same on every backend."""
    cofactor = (curve.base_field().characteristic() + 1) // degree
    return next(point for seed in range(99) if (point := cofactor * curve.random_point(seed)))


def our_isogeny(degree: int, backend: str) -> Runner:
    curve = iso.MontgomeryCurve(iso.GF("csidh-512", backend=backend), 6)
    kernel, points = odd_kernel(curve, degree).x_point(), [curve.x_point(x) for x in ABSCISSAS]
    return timed(
        partial(curve.isogeny, kernel, degree, points, False),
        lambda phi: [int(phi.codomain().A), *(int(image.x()) for image in phi.images)],
    )


def their_isogeny(degree: int) -> dict[str, Runner]:
    """xISOG at its fastest baby and giant steps. Those stay set, so this takes the 511 library, which has the
    prime of the 512 one and is in no other job."""
    field, library = iso.GF("csidh-512"), highctidh.ctidh(511)._lib
    p, word = field.characteristic(), ctypes.c_longlong

    def encode(*values: int) -> bytes:
        """Each value as (X : Z), in Montgomery's form."""
        return b"".join(((x << 512) % p).to_bytes(64, "little") for value in values for x in (value, 1))

    def decode(data: bytes) -> list[int]:
        parts = [int.from_bytes(data[k : k + 64], "little") for k in range(0, len(data), 64)]
        return [x * pow(z, -1, p) % p for x, z in zip(parts[::2], parts[1::2], strict=True)]

    kernel = encode(int(odd_kernel(iso.MontgomeryCurve(field, 6), degree).x()))
    start = encode(6, *ABSCISSAS)

    def run() -> tuple[float, object]:
        state = ctypes.create_string_buffer(start, len(start))
        arguments = state, ctypes.byref(state, 128), word(len(ABSCISSAS)), kernel, word(degree)
        return timed(partial(library.highctidh_511_xISOG, *arguments), lambda _: decode(state.raw))()

    def seconds(steps: tuple[int, int]) -> float:
        library.steps_override(*map(word, steps))
        return min(run()[0] for _ in range(8))

    # Each candidate is tried several times over, so that a burst of noise cannot rule it out.
    candidates = [(0, 0), *((b, (degree - 1) // (4 * b)) for b in range(2, min(degree // 4, 32), 2))]
    library.steps_override(*map(word, min(8 * candidates, key=seconds)))
    return {PEER: run}


def keys(bits: int) -> tuple[bytes, bytes]:
    """A private key and someone else's public key."""
    scheme, stream = CTIDH(f"ctidh-{bits}"), random.Random(bits).randbytes
    return bytes(scheme.generate(stream)), bytes(scheme.generate(stream).public_key())


def jobs_of_set(bits: int) -> Iterator[Job]:
    sk, pk = keys(bits)

    def ours(job: str, backend: str) -> Runner:
        scheme = CTIDH(f"ctidh-{bits}", backend)
        private, public = scheme.private_key(sk), scheme.public_key(pk)
        return {
            "action": timed(partial(private.act, public), lambda key: {bytes(key)}),
            "action, one of 8": timed(
                partial(private.act_many, 8 * [public]), lambda keys: set(map(bytes, keys)), share=8
            ),
            "validation": timed(partial(scheme.public_key, pk), bytes),
        }[job]

    def theirs(job: str) -> dict[str, Runner]:
        scheme = highctidh.ctidh(bits)
        if job == "validation":
            return {PEER: timed(partial(scheme.public_key_from_bytes, pk), bytes)}
        # Its `blind` would validate the key again.
        action, result = getattr(scheme._lib, f"highctidh_{bits}_action"), scheme.public_key()
        arguments = result, scheme.public_key_from_bytes(pk), scheme.private_key_from_bytes(sk)
        return {PEER: timed(partial(action, *map(ctypes.byref, arguments)), lambda _: {bytes(result)})}

    for job in ["action", *["action, one of 8"] * (bits == 512), "validation"]:
        yield Job(f"CTIDH-{bits} {job}", partial(ours, job), partial(theirs, job), randomised=True)


def jobs() -> Iterator[Job]:
    if hasattr(highctidh.ctidh(511)._lib, "fiat_p511_add"):
        raise SystemExit("this highctidh lacks its assembly: build it with HIGHCTIDH_PORTABLE=0")
    for degree in 17, 73, 191, 587:
        name = f"{degree}-isogeny, two points"
        yield Job(name, partial(our_isogeny, degree), partial(their_isogeny, degree))
    for bits in 512, 1024, 2048:
        yield from jobs_of_set(bits)
