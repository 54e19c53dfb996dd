"""The Python and command-line faces of SQIsign verification. The Rust tests compare it with a signer."""

import pytest
from click.testing import CliRunner

import isogenie as iso
from isogenie.cli import main
from isogenie.sqisign import SQIsign, verify

# Made by the sqisign-rs crate.
MESSAGE = b"isogenie"
KEY = bytes.fromhex(
    "210c2ebe8a56acc6b7daa51eb631eaf54b08a570bbe6044efc0d71c7730329d703524fad783da2b02aa2954999ee8ae00323"
    "1687f158ebfaf6ff1b53971d32de34a7af6a906af0bf469d69b838a7853fd12507"
)
SIGNATURE = bytes.fromhex(
    "46175fe2683360efaf212d5968fdc1a10b694285e535b1cbc63d538dd5dbaea1621ca0fccfeb78111bd00d31f1d3b90a4571"
    "cadbb9a18eb03b07f726b79c6629dbaaf664d89f66bdeda80f68f795fc3a8a2bf788a88e255bde3fb1e49190727da605f2ad"
    "081fba75bd8c01230c526e81a7a247ec7e16f0fc6b8f4feac278433fc5da0b33138e552785701c072fcb56b9fd110e3a58b2"
    "4db7f4d4409c1bee0a103a4ff74d811eaa61cf1d061d7fcea96e6d380b7b6f107814b72c78e88edea4f82b538ad997100508"
)


def test_verdicts():
    assert verify("sqisign3-1", KEY, MESSAGE, SIGNATURE) is True
    assert verify(" SQIsign3-1", bytearray(KEY), memoryview(MESSAGE), SIGNATURE) is True
    assert verify("sqisign3-1", KEY, MESSAGE + b"!", SIGNATURE) is False
    assert verify("sqisign3-3", KEY, MESSAGE, SIGNATURE) is False
    assert verify("sqisign3-1", b"", MESSAGE, SIGNATURE[:-1]) is False
    assert SQIsign("sqisign3-1", "portable").why_invalid(KEY, MESSAGE, SIGNATURE) is None


@pytest.mark.parametrize("backend", iso.backends())
def test_the_challenge_kernel_needs_its_full_order_away_from_the_origin(backend):
    """Each hint names two abscissas, and the parity of the challenge picks the one above the kernel."""
    scheme, K, seen = SQIsign("sqisign3-1", backend), iso.GF("sqisign3-1", 2), set()
    A = K([int.from_bytes(part, "little") for part in (KEY[:41], KEY[41:82])])
    E, half = iso.MontgomeryCurve(K, A), (K.characteristic() + 1) // 2
    for hint in range(2, 64):
        x = -A / K((1, hint // 2)) if hint % 2 else hint // 2 * A
        multiples = [half * E.x_point(each) for each in (x, -A - x)]
        for parity, T in enumerate(multiples):
            signature = SIGNATURE[:182] + bytes([parity]) + SIGNATURE[183:]
            why = scheme.why_invalid(KEY[:82] + bytes([hint]), MESSAGE, signature)
            kind = "twist" if any(2 * each for each in multiples) else "good" if T.x() else "bad"
            assert ("public" in why) == (kind != "good"), (hint, parity, why)
            seen.add((kind, T.is_zero()))
    assert seen >= {("twist", False), ("good", False), ("bad", False), ("bad", True)}


def test_a_wrong_call_is_an_error_and_not_a_verdict():
    with pytest.raises(iso.InputError, match="sqisign3-5"):
        verify("sqisign2-1", KEY, MESSAGE, SIGNATURE)
    for arguments in (["sqisign3-1"], KEY, MESSAGE, SIGNATURE), ("sqisign3-1", KEY, "text", SIGNATURE):
        with pytest.raises(iso.InputTypeError):
            verify(*arguments)


@pytest.mark.parametrize(
    ("key", "signature", "words"),
    [
        (KEY, SIGNATURE, None),
        (KEY.hex().upper().encode("utf-16"), f"\ufeff0x{SIGNATURE.hex(' ')}\r\n".encode(), None),
        (KEY, SIGNATURE[:-3] + b"\0" + SIGNATURE[-2:], "invalid for sqisign3-1: the "),
        (KEY[:65], SIGNATURE[:148], "SQIsign 2.0"),
        (bytes(129), bytes(292), "SQIsign 2.0"),
        (KEY, b"", "takes 200 bytes, not 0"),
        (KEY.hex()[1:].encode(), SIGNATURE, "not pairs of hexadecimal digits"),
        (bytes(1 << 17), SIGNATURE, "limit"),
    ],
    ids=range(8),
)
def test_command_line(tmp_path, key, signature, words):
    (tmp_path / "key").write_bytes(key)
    (tmp_path / "signature").write_bytes(signature)
    arguments = ["sqisign", "verify", str(tmp_path / "key"), "-", str(tmp_path / "signature")]
    result = CliRunner().invoke(main, arguments, MESSAGE)
    assert (result.exit_code, result.stdout) == ((1, "") if words else (0, "valid\n"))
    assert (words or "") in result.stderr
