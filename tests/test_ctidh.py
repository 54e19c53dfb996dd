"""CTIDH against highctidh, and its refusals and key files."""

import hashlib
import io
import multiprocessing
import os
import random
import sys
import threading
import time
from functools import cache
from pathlib import Path

import highctidh
import pytest
from click.testing import CliRunner

import isogenie as iso
from isogenie.cli import main
from isogenie.ctidh import CTIDH

scheme = cache(lambda bits, backend=None: CTIDH(f"ctidh-{bits}", backend))
P512 = iso.GF("ctidh-512").characteristic()


def stream(seed):
    return io.BytesIO(hashlib.shake_256(seed.encode()).digest(1 << 16)).read


def encode(A):
    return (A * 2**512 % P512).to_bytes(64, "little")


@pytest.mark.parametrize("bits", [511, 512, 1024, 2048])
def test_seeded_keys_are_highctidhs(bits):
    peer = highctidh.ctidh(bits)
    for seed in map(str, range(20)):
        read = stream(seed)

        def fill(buffer, _context, read=read):
            buffer[:] = read(len(buffer))

        assert bytes(scheme(bits).generate(stream(seed))) == bytes(peer.generate_secret_key(rng_bytes=fill))


@pytest.mark.parametrize("bits", [511, 512, 1024, 2048])
def test_exchange_with_highctidh_in_both_directions(bits):
    peer, ours = highctidh.ctidh(bits), scheme(bits).generate()
    theirs = peer.generate_secret_key()
    their_public = bytes(theirs.derive_public_key())
    secret = peer.dh(theirs, peer.public_key.frombytes(bytes(ours.public_key()), validate=False))
    assert ours.exchange(scheme(bits).public_key(their_public)) == secret
    assert bytes(scheme(bits).private_key(bytes(theirs)).public_key()) == their_public


@pytest.mark.parametrize("backend", iso.backends())
def test_blinding_many_keys_is_blinding_each(backend):
    s, peer = scheme(511, backend), highctidh.ctidh(511)
    key, curves = s.generate(stream("blind")), [scheme(511).generate(stream(n)).public_key() for n in "abc"]
    want = [key.act(curve) for curve in curves]
    assert key.act_many(iter(curves * 3)) == want * 3
    assert key.act_many([]) == []
    assert len(set(want * 2)) == 3
    theirs = peer.blind(peer.private_key_from_bytes(bytes(key)), peer.public_key_from_bytes(bytes(curves[0])))
    assert bytes(want[0]) == bytes(theirs)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize("earlier_actions", [0, 2])
def test_a_fork_while_another_thread_compiles_can_act(earlier_actions):
    key = CTIDH("ctidh-511").generate()
    for _ in range(earlier_actions):
        key.public_key()
    thread = threading.Thread(target=key.public_key)
    thread.start()
    time.sleep(0.003)
    child = multiprocessing.get_context("fork").Process(target=key.public_key, daemon=True)
    child.start()
    child.join(60)
    thread.join()
    assert child.exitcode == 0


def test_a_path_through_the_base_curve():
    key = scheme(512).generate(stream("there"))
    back = scheme(512).private_key(bytes(-e % 256 for e in bytes(key)))
    assert (
        bytes(back.act(key.public_key()))
        == bytes(scheme(512).private_key(bytes(74)).public_key())
        == bytes(64)
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "64 bytes, not 0"),
        (encode(6) + b"\0", "64 bytes, not 65"),
        (P512.to_bytes(64, "little"), "not below p"),
        (b"\xff" * 64, "not below p"),
        (encode(0), "base curve"),
        (encode(2), "singular"),
        (encode(-2), "singular"),
        (encode(1), "not supersingular"),
        (encode(random.Random(1).getrandbits(500)), "not supersingular"),
        (encode(6).hex(), "must be bytes"),
        (64, "must be bytes"),
    ],
)
def test_bad_public_keys(data, cause):
    with pytest.raises(iso.IsogenieError, match=cause):
        scheme(512).public_key(data)


def test_private_keys_are_bounded_and_hidden():
    s = scheme(512)
    key = s.private_key(bytearray([7, 253]) + bytes(72))
    assert (repr(key), str(key)) == ("<ctidh-512 private key>",) * 2
    for data in (bytes([7, 252]) + bytes(72), bytes([128]) + bytes(73), bytes(73) + b"\2"):
        with pytest.raises(iso.InvalidKeyError, match=r"^the private key's exponents are out of bounds$"):
            s.private_key(data)
    with pytest.raises(iso.InvalidKeyError, match="74 bytes, not 73"):
        s.private_key(bytes(73))
    with pytest.raises(iso.MismatchError, match="ctidh-511"):
        key.act(scheme(511).public_key(encode(6)))
    with pytest.raises(iso.InputTypeError):
        key.exchange(encode(6))
    with pytest.raises(iso.InputError, match="choose one of ctidh-511"):
        CTIDH("csidh-512")


@pytest.mark.parametrize(
    "rng", [bytes, lambda n: b"\xff" * n, lambda n: b"", lambda n: bytes(n + 1), lambda n: n, lambda n: 1 / 0]
)
def test_a_failing_random_source_is_an_error(rng):
    with pytest.raises(iso.RandomSourceError):
        scheme(512).generate(rng)


def test_ctrl_c_in_the_random_source_gets_through():
    def interrupted(n):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scheme(512).generate(interrupted)


def test_set_up_and_exchange_on_a_small_stack():
    secrets = []

    def exchange():
        s = CTIDH("ctidh-1024")
        key = s.generate()
        secrets.append(key.exchange(s.public_key(bytes(key.public_key()))))

    previous, thread = threading.stack_size(512 << 10), threading.Thread(target=exchange)
    thread.start()
    threading.stack_size(previous)
    thread.join()
    assert len(secrets[0]) == 128


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, ["ctidh", *map(str, arguments)], input=stdin)


def test_a_stored_key_file_of_version_1_still_opens():
    path = Path(__file__).parent / "data" / "ctidh-512-v1.key"
    theirs = highctidh.ctidh(512).private_key_from_hex(path.read_text().split()[-1])
    expected = bytes(theirs.derive_public_key()).hex() + "\n"
    assert run("public", path).stdout == expected
    assert run("public", "-", stdin=path.read_text().replace(" v1", "")).stdout == expected


def test_key_files(tmp_path):
    alice, bob, peer = tmp_path / "alice", tmp_path / "bob", tmp_path / "peer"
    public = [run("keygen", path, "--set", "CTIDH-511").stdout for path in (alice, bob)]
    text = alice.read_text()
    assert os.name != "posix" or alice.stat().st_mode & 0o777 == 0o600
    assert "never overwritten" in run("keygen", alice).stderr
    assert "cannot create" in run("keygen", tmp_path / "missing" / "key").stderr
    assert (alice.read_text(), sorted(tmp_path.iterdir())) == (text, [alice, bob])

    secret = run("exchange", bob, "-", stdin=public[0]).stdout
    assert len(bytes.fromhex(secret)) == 64
    windows = f"\ufeff\r\n {public[1].upper()}\r\n".encode("utf-16-le")
    for form in (bytes.fromhex(public[1]), f"0x{public[1]}".encode(), windows):
        peer.write_bytes(form)
        assert run("exchange", alice, peer).stdout == secret
    digits = text.split()[-1]
    assert run("public", "-", stdin="\ufeff" + text.upper().replace("\n", "\r\n")).stdout == public[0]
    assert run("public", "-", "--set", "ctidh-511", stdin=bytes.fromhex(digits)).stdout == public[0]

    for result, cause in [
        (run("exchange", alice, bob), "holds a private key"),
        (run("public", alice, "--set", "ctidh-512"), "is for ctidh-511"),
        (run("public", "-", stdin=text.replace("v1", "v2")), "format v2"),
        (run("public", "-", stdin=text + "z"), "hexadecimal"),
        (run("exchange", alice, "-", stdin=encode(1).hex()), "not supersingular"),
    ]:
        assert (result.exit_code, result.stdout) == (1, "")
        assert cause in result.stderr and digits[:16] not in result.stderr
