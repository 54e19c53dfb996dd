import json
import os
import pickle
import re
import shutil
import signal
import subprocess
import threading

import pytest
from click.testing import CliRunner

import isogenie as iso
from isogenie.cli import main

METHODS = ["binary", "k-ary", "window", "hybrid", "subtraction", "best"]
MODULUS, BASE = 2**61 - 1, 0x123456789ABCDEF
EXPONENT = 2**110 * 3**67 * 5 - 3
CASES = [(EXPONENT, method) for method in METHODS] + [(e, "best") for e in (1, 2, 3, 64, 2**255 - 21)]
EXPECTED = [str(pow(BASE, e, MODULUS)) for e, _ in CASES]


def reached(program):
    registers, dst = {0: 1}, 0
    for op, dst, *sources in program:
        registers[dst] = (
            -registers[sources[0]] if op == "inv" else registers[sources[0]] + registers[sources[-1]]
        )
    return registers[dst], len(registers)


def run(*arguments):
    return CliRunner().invoke(main, ["chain", *arguments])


@pytest.fixture(scope="module")
def chains():
    return [iso.addition_chain(e, method, effort=0) for e, method in CASES]


def output_of(compiler, flags, path, source):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler}")
    path.write_text(source)
    subprocess.run([compiler, *flags, path, "-o", path.with_suffix("")], check=True)
    return subprocess.check_output([path.with_suffix("")], text=True).split()


def test_programs_reach_their_exponents(chains):
    for chain, (e, method) in zip(chains, CASES, strict=True):
        assert reached(chain.program) == (e, chain.registers) == (chain.exponent, chain.registers)
        ops = [step[0] for step in chain.program]
        assert (ops.count("mul"), ops.count("sqr"), ops.count("inv")) == (chain.M, chain.S, chain.I)
        assert (method == "subtraction") == chain.I
        assert [tuple(step) for step in json.loads(chain.emit("json"))["program"]] == chain.program


def test_emitted_c_compiles_and_runs(chains, tmp_path):
    source = f"""#include <stdio.h>
    typedef unsigned long long fp;
    void fp_mul(fp *r, const fp *a, const fp *b) {{ *r = (unsigned __int128)*a * *b % {MODULUS}; }}
    void fp_sqr(fp *r, const fp *a) {{ fp_mul(r, a, a); }}
    void fp_inv(fp *r, const fp *a) {{
        fp x = *a, y = 1;
        for (fp e = {MODULUS - 2}; e; e /= 2, fp_sqr(&x, &x)) if (e % 2) fp_mul(&y, &y, &x);
        *r = y;
    }}
    """
    source += "".join(chain.emit("c").replace("fp_pow_chain", f"f{i}") for i, chain in enumerate(chains))
    calls = "".join(f'f{i}(&y, &x); printf("%llu\\n", y);' for i in range(len(chains)))
    source += f"int main(void) {{ fp x = {BASE}, y; {calls} }}"
    assert output_of("cc", ["-Wall", "-Wextra", "-Werror"], tmp_path / "chains.c", source) == EXPECTED


def test_emitted_rust_compiles_and_runs(chains, tmp_path):
    source = f"""#[derive(Debug)] struct Fp(u128);
    fn mul(a: &Fp, b: &Fp) -> Fp {{ Fp(a.0 * b.0 % {MODULUS}) }}
    fn sqr(a: &Fp) -> Fp {{ mul(a, a) }}
    fn inv(a: &Fp) -> Fp {{
        let e = {MODULUS - 2}u64;
        (0..61).rev().fold(Fp(1), |y, i| if e >> i & 1 == 1 {{ mul(&sqr(&y), a) }} else {{ sqr(&y) }})
    }}
    """
    source += "".join(f"mod m{i} {{\n{chain.emit('rust')}}}" for i, chain in enumerate(chains))
    calls = "".join(
        f'println!("{{}}", m{i}::pow_chain(Fp({BASE}), mul, sqr{", inv" * chain.I}).0);'
        for i, chain in enumerate(chains)
    )
    source += f"fn main() {{ {calls} }}"
    assert output_of("rustc", ["-Dwarnings"], tmp_path / "chains.rs", source) == EXPECTED


def test_emitted_python_runs(chains):
    for chain, expected in zip(chains, EXPECTED, strict=True):
        exec(chain.emit("python"), names := {})
        assert str(names["pow_chain"](iso.GF(MODULUS)(BASE))) == expected


def test_emitted_addchain_script_evaluates(chains):
    for chain in (chain for chain in chains if not chain.I):
        *lines, last = chain.emit("addchain").splitlines()
        assert all(re.fullmatch(r"t\d+ = (2\*\w+|\w+ << \d+|\w+ \+ \w+)", line) for line in lines)
        exec("\n".join(lines), names := {})
        assert eval(last.removeprefix("return "), names) == chain.exponent


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"e": 0}, "must be positive"),
        ({"e": -7}, "must be positive"),
        ({"e": 2**16384}, "too large"),
        ({"e": "9^9^9^9"}, "too large"),
        ({"e": 1.5}, "not float"),
        ({"e": 7, "max_registers": 1}, "register limit is too small"),
        ({"e": 7, "max_registers": -1}, "register limit"),
        ({"e": 7, "method": "magic"}, "unknown method"),
        ({"e": 7, "sqr_cost": float("nan")}, "squaring"),
        ({"e": 7, "sqr_cost": "cheap"}, "sqr_cost"),
        ({"e": 7, "effort": 99}, "effort"),
        ({"e": 7, "window": 3}, "no window"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    with pytest.raises(iso.IsogenieError, match=cause):
        iso.addition_chain(**arguments)


def test_ctrl_c_stops_a_long_search():
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        iso.addition_chain("csidh-1024 - 2", effort=8)


@pytest.mark.parametrize(
    ("p", "flag", "exponent"),
    [(103, "--inverse", 101), (103, "--sqrt", 26), (103, "--legendre", 51), (113, "--sqrt", 3)],
)
def test_exponents_of_a_prime(p, flag, exponent):
    assert reached(json.loads(run(str(p), flag, "--emit", "JSON").output)["program"])[0] == exponent


def test_tables():
    output = run("SIKEp434", "--inverse", "--compare", "--effort", "0").output
    assert "family 2^216*f - 1" in output
    assert [line.split()[0] for line in output.splitlines()[-6:]] == METHODS
    rows = [
        json.loads(row) for row in run("3^200", "--trade-off", "--effort=0", "--json").output.splitlines()
    ]
    assert rows[0]["registers"] == 2 and len(rows) > 3
    assert all(
        a["registers"] < b["registers"] and a["cost"] > b["cost"]
        for a, b in zip(rows, rows[1:], strict=False)
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-5", "must be positive"),
        ("15 --inverse", "composite"),
        ("257 --sqrt", "power of two"),
        ("7 --inverse --sqrt", "exclude each other"),
        ("7 --method subtraction --emit addchain", "no subtraction"),
    ],
)
def test_the_command_refuses(arguments, cause):
    result = run(*arguments.split())
    assert result.exit_code != 0 and cause in result.stderr


def test_best_is_no_worse_than_hybrid_in_few_registers():
    chains = [
        iso.addition_chain(2**255 - 21, method, max_registers=3, effort=0) for method in ("best", "hybrid")
    ]
    best, hybrid = (chain.M + 0.8 * chain.S for chain in chains)
    assert best <= hybrid


def test_free_inversions_give_a_signed_chain():
    e = 1237940036979537274275360769  # Its non-adjacent form has 5 digits, the highest at 2^90.
    for method in "subtraction", "best":
        chain = iso.addition_chain(e, method, inv_cost=0)
        assert chain.M <= 4 and chain.S <= 90 and pickle.loads(pickle.dumps(chain)) == chain
        scope = {}
        exec(chain.emit("python"), scope)
        assert scope["pow_chain"](iso.GF(2**127 - 1)(3)) == pow(3, e, 2**127 - 1)
    row = json.loads(CliRunner().invoke(main, ["chain", str(e), "--inv-cost", "0.5", "--json"]).stdout)
    assert row["I"] > 0 and row["cost"] == pytest.approx(row["M"] + 0.8 * row["S"] + 0.5 * row["I"])
