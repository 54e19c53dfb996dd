import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import isogenie as iso
from isogenie.cli import main

CASE = {"id": "c", "p": "4*3*7 - 1", "A": 0, "degree": 7, "kernel": 69, "points": ["0x3", None]}


def run(data, *options):
    return CliRunner().invoke(main, ["isogeny", "-", *options], input=data)


def answers(data):
    result = run(data, "--json")
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def expected():
    E = iso.MontgomeryCurve(iso.GF(83), 0)
    phi = E.isogeny(E.x_point(CASE["kernel"]), 7)
    A, j, x = (
        hex(int(value)) for value in (phi.codomain().A, phi.codomain().j_invariant(), phi(E.x_point(3)).x())
    )
    return {"id": "c", "codomain": {"A": A, "j": j}, "images": [x, None]}


LINE = json.dumps(CASE)


@pytest.mark.parametrize(
    "data",
    [
        f"{LINE}\n{LINE}\n".encode(),
        f"\r\n{LINE}\r\n\r\n  {LINE}".encode("utf-8-sig"),
        f"{LINE}\r\n{LINE}\r\n".encode("utf-16"),
        json.dumps([CASE, CASE], indent=2).encode(),
        json.dumps([{**CASE, "p": " 0X53 ", "degree": "2**3-1", "note": 1}] * 2).encode(),
        json.dumps([{key.upper(): value for key, value in CASE.items()}] * 2).encode(),
    ],
)
def test_files_as_people_save_them(data):
    assert answers(data) == (0, [expected()] * 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"p": 83,', "malformed JSON"),
        ("[" * 100_000, "malformed JSON"),
        ("7", "JSON object"),
        ('{"p": 83, "P": 89}', "twice"),
        ('{"p": 83}', 'no "A"'),
        (json.dumps({**CASE, "p": 85}), "composite"),
        (json.dumps({**CASE, "p": "9^9^9^9"}), "bits"),
        (json.dumps({**CASE, "p": [83]}), "integers"),
        (json.dumps({**CASE, "A": 1e80}), '"A" holds a float'),
        (json.dumps({**CASE, "A": True}), "true or false"),
        (json.dumps({**CASE, "points": "0x3"}), "list"),
        (json.dumps({**CASE, "degree": 21}), "not the degree"),
    ],
)
def test_it_goes_on_after_a_bad_case(line, cause):
    status, (bad, good) = answers(f"{line}\n{LINE}\n")
    assert (status, good) == (1, expected())
    assert cause in bad["error"]


@pytest.mark.parametrize(
    ("command", "key", "meant"),
    [
        ("isogeny", "non_residue", "nonresidue"),
        ("isogeny", "Non-Residu", "nonresidue"),
        ("isogeny", "extention", "extension"),
        ("isogeny", "exetnsoin", "extension"),
        ("isogeny", "point", "points"),
        ("isogeny", "pionts", "points"),
        ("product", "extra torsion", "extra_torsion"),
        ("product", "extraTorsion", "extra_torsion"),
    ],
)
def test_a_near_miss_of_a_key_is_refused(command, key, meant):
    result = CliRunner().invoke(main, [command, "-"], input=json.dumps({**CASE, key: 2}))
    assert result.exit_code == 1 and f'did you mean "{meant}"?' in result.stderr


def test_other_unknown_keys_are_ignored():
    others = "j", "B", "q", "idx", "images", "codomain", "kernel_y", "expected", "exponents", "é" * 10**5
    assert answers(json.dumps(CASE | dict.fromkeys(others, 1))) == (0, [expected()])


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "sqrt-élu"), ("cp932", "√elu")])
def test_output_in_an_encoding_that_lacks_characters(encoding, name):
    def output(*arguments, **options):
        environment = os.environ | {"PYTHONIOENCODING": encoding}
        command = [sys.executable, "-m", "isogenie", *arguments]
        return subprocess.check_output(command, env=environment, encoding=encoding, **options)

    assert name in output("plan", "csidh-512", "587")
    assert output("isogeny", "-", input=json.dumps({**CASE, "id": "ℓ=2⁴"})).startswith("l=2\\u2074\n")


def test_it_gives_up_on_a_file_that_is_malformed_throughout():
    assert answers("{'p': 83}\n" * 1000 + LINE)[1][-1] == expected()
    result = run("{'p': 83}\n" * 1001 + LINE)
    assert result.exit_code == 1 and "more than 1000 places" in result.stderr


def test_an_empty_file_is_refused():
    result = run("\n")
    assert result.exit_code == 1 and "no case" in result.stderr


def test_a_name_cannot_control_the_terminal():
    assert "\x1b" not in run(json.dumps({**CASE, "id": "\x1b[2J"})).stdout


def test_the_example():
    path = Path(__file__).parent.parent / "examples" / "csidh512-587.json"
    output = CliRunner().invoke(main, ["isogeny", str(path), "--threads", "2"]).stdout
    E = iso.MontgomeryCurve(iso.GF("csidh-512"), 0)
    phi = E.isogeny(E.x_point(json.loads(path.read_text())["kernel"]), 587, algorithm="velu")
    assert f"codomain A = {phi.codomain().A}" in output and "the point at infinity" in output


def test_info():
    output = CliRunner().invoke(main, ["info"]).stdout
    assert ", ".join(iso.backends()) in output and "sqale-9216" in output


@pytest.mark.parametrize(
    "shape",
    [
        ["2^216*3^137-1"],
        ["2**216 * 3^137 - 1"],
        ["2^216", "3^137", "-", "1"],
        ["2^216·3^137−1"],
        ["2²¹⁶ × 3¹³⁷"],
    ],
)
def test_the_prime_search_reads_its_own_output(shape):
    assert "434 bits" in CliRunner().invoke(main, ["primes", *shape]).stdout


def test_the_prime_search_refuses_a_difference_in_an_exponent():
    result = CliRunner().invoke(main, ["primes", "2^200-260"])
    assert result.exit_code == 2 and "200..260" in result.stderr


def test_a_trade_off_skips_limits_that_the_method_cannot_meet():
    arguments = ["chain", "2^255-21", "--trade-off", "--method", "window", "--window", "5"]
    assert CliRunner().invoke(main, arguments).exit_code == 0


def test_a_twisted_codomain_is_marked():
    case = json.dumps({"p": 13, "A": 1, "degree": 2, "kernel": 0})
    assert answers(case)[1][0]["codomain"]["twisted"] is True
    assert "twisted" in run(case).stdout
