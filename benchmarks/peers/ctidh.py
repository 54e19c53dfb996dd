"""Isogenies and CTIDH beside highctidh, whose C functions are called directly."""

import ctypes
import random
from collections.abc import Callable, Iterator
from functools import cache, partial

import highctidh

from isogenie.ctidh import CTIDH

from . import ours
from .race import Job, Runner, timed

PEER = "highctidh"
ABSCISSAS = 5, 7
Word = ctypes.c_longlong


def set_fastest_steps(library: ctypes.CDLL, degree: int, run: Callable[[], float], tries: int) -> None:
    """Leaves in steps_table.c's table the baby and giant steps with which `run` is fastest."""
    entry = (Word * 3 * 4096).in_dll(library, "tuned_steps")[degree]

    def seconds(steps: tuple[int, int]) -> float:
        entry[:] = 1, *steps
        return run()

    # Like highctidh's own tuner, this tries Vélu and the even numbers of baby steps up to 32. Each comes
    # with the most giant steps that fit, and with one fewer. The tries take turns, so that a burst of
    # noise rules none out.
    most = {b: (degree - 1) // (4 * b) for b in range(2, 33, 2)}
    candidates = [(0, 0), *((b, g) for b in most for g in (most[b], most[b] - 1) if b <= 4 * g <= 16 * b)]
    entry[:] = 1, *min(tries * candidates, key=seconds)


@cache
def tuned(bits: int) -> highctidh.ctidh:
    """The scheme with the fastest steps for each batch of primes, which takes those of its smallest."""
    scheme = highctidh.ctidh(bits)
    library = scheme._lib

    def array(name: str) -> ctypes.Array:
        return (Word * scheme.sk_size).in_dll(library, f"highctidh_{bits}_primes{name}")

    # The time of an isogeny does not depend on its inputs, so one buffer holds them all.
    state = ctypes.create_string_buffer(8 * scheme.pk_size)
    curve, points, kernel = (ctypes.byref(state, k * scheme.pk_size) for k in (0, 2, 6))
    isogeny = getattr(library, f"highctidh_{bits}_xISOG_matryoshka")
    for start, stop in zip(array("_batchstart"), array("_batchstop"), strict=True):
        lower = array("")[start]
        upper = array("")[stop - 1]
        work = partial(isogeny, curve, points, Word(1), kernel, Word(lower), Word(lower), Word(upper))
        set_fastest_steps(library, lower, lambda work=work: timed(work, id)()[0], tries=max(3, 4096 // bits))
        if stop == scheme.sk_size:
            return scheme
    raise SystemExit("highctidh's batches do not end with its primes")


def their_isogeny(degree: int, x: int) -> dict[str, Runner]:
    """xISOG at its fastest steps. Those stay set, so this takes the 511 library, which has the prime of
    the 512 one and is in no other job."""
    library = highctidh.ctidh(511)._lib
    p = ours.csidh_curve().base_field().characteristic()

    def encode(*values: int) -> bytes:
        """Each value as (X : Z), in Montgomery's form."""
        return b"".join(((x << 512) % p).to_bytes(64, "little") for value in values for x in (value, 1))

    def decode(data: bytes) -> list[int]:
        parts = [int.from_bytes(data[k : k + 64], "little") for k in range(0, len(data), 64)]
        return [x * pow(z, -1, p) % p for x, z in zip(parts[::2], parts[1::2], strict=True)]

    kernel = encode(x)
    start = encode(6, *ABSCISSAS)

    def run() -> tuple[float, object]:
        state = ctypes.create_string_buffer(start, len(start))
        arguments = state, ctypes.byref(state, 128), Word(len(ABSCISSAS)), kernel, Word(degree)
        return timed(partial(library.highctidh_511_xISOG, *arguments), lambda _: decode(state.raw))()

    set_fastest_steps(library, degree, lambda: run()[0], tries=64)
    return {PEER: run}


def keys(bits: int) -> tuple[bytes, bytes]:
    """A private key and someone else's public key."""
    scheme, stream = CTIDH(f"ctidh-{bits}"), random.Random(bits).randbytes
    return bytes(scheme.generate(stream)), bytes(scheme.generate(stream).public_key())


def jobs_of_set(bits: int) -> Iterator[Job]:
    sk, pk = keys(bits)

    def validation() -> dict[str, Runner]:
        return {PEER: timed(partial(highctidh.ctidh(bits).public_key_from_bytes, pk), bytes)}

    def action() -> dict[str, Runner]:
        # Its `blind` would validate the key again.
        scheme = tuned(bits)
        function = getattr(scheme._lib, f"highctidh_{bits}_action")
        result = scheme.public_key()
        arguments = result, scheme.public_key_from_bytes(pk), scheme.private_key_from_bytes(sk)
        return {PEER: timed(partial(function, *map(ctypes.byref, arguments)), lambda _: {bytes(result)})}

    for batch in (1, 8) if bits == 512 else (1,):
        name = f"CTIDH-{bits} action" + f", one of {batch}" * (batch > 1)
        yield Job(name, partial(ours.action, bits, sk, pk, batch), action, randomised=True, share=batch)
    name = f"CTIDH-{bits} validation, a test beside a proof"
    yield Job(name, partial(ours.validation, bits, pk), validation, randomised=True)


def jobs() -> Iterator[Job]:
    library = highctidh.ctidh(511)._lib
    if hasattr(library, "fiat_p511_add") or not hasattr(library, "tuned_steps"):
        raise SystemExit(
            "this highctidh lacks its assembly or its table of steps; scripts/benchmark builds it"
        )
    for degree in 17, 73, 191, 587:
        x = int(ours.odd_kernel(degree).x())
        our_isogeny = partial(ours.projective_isogeny, degree, x, ABSCISSAS)
        yield Job(f"{degree}-isogeny, two points", our_isogeny, partial(their_isogeny, degree, x))
    for bits in 512, 1024, 2048:
        yield from jobs_of_set(bits)
