"""`isogenie reproduce`: its counts, its verdicts, and its stop at a wrong answer. No test judges a time."""

import pytest
from click.testing import CliRunner

import isogenie as iso
from isogenie._reproduce import PAPERS, chains, parallel, pmns, sqrt_velu, theta
from isogenie._reproduce.kernels import Variant, isogeny_jobs, kernels
from isogenie._reproduce.plots import draw
from isogenie._reproduce.report import speed_ups
from isogenie._reproduce.timing import Effort, giving, race
from isogenie.cli import main
from isogenie.cli.reproduce import NAMES

ONCE = Effort(seconds=0, rounds=1, stride=30, search=0)


def outcomes(result):
    return [verdict.outcome for verdict in result.verdicts]


def cells(result):
    """The table's rows as text, by their first cell."""
    ((_, header, rows),) = result.tables
    assert {len(row) for row in rows} == {len(header)}
    return {row[0]: [str(cell) for cell in row[1:]] for row in rows}


def assert_draws(result, folder):
    draw(result.plot, result.title, folder / "plot.png")
    assert (folder / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("here", "paper", "outcome", "ending"),
    [
        ([1.6], [1.74], "Reproduced", "1.60 here and 1.74 in the paper."),
        ([1.5], [1.74], "Differs", "a smaller gain."),
        ([1.0], [1.07], "Differs", "a smaller gain."),
        ([0.93], [1.03], "Differs", "a loss, not a gain."),
        ([0.5, 0.82], [0.8, 0.8], "Differs", "a larger loss in 1 of 2."),
    ],
)
def test_a_verdict_follows_the_figures(here, paper, outcome, ending):
    found = speed_ups("it", here, paper)
    assert found.outcome == outcome and found.text.endswith(ending)


def test_a_wrong_answer_stops_the_run():
    with pytest.raises(iso.IsogenieError, match="sum gave a wrong answer"):
        race([giving("sum", lambda: 5, 4)], ONCE)
    torsion = kernels(iso.GF(419), [3, 5, 7])
    race(isogeny_jobs(7, [Variant(torsion, 2), Variant(torsion, 0, "velu")]), ONCE)
    # Another isogeny, a kernel of the wrong order, and a point of the wrong order.
    for wrong in {7: torsion[5]}, {3: torsion[5]}, {7: torsion[7].curve().x_point(5)}:
        with pytest.raises(iso.IsogenieError):
            race(isogeny_jobs(7, [Variant(torsion, 2), Variant(torsion | wrong, 2)]), ONCE)


def test_sqrt_velu(tmp_path):
    products, times = sqrt_velu.products(ONCE), sqrt_velu.times(ONCE)
    velu, original, final = map(int, cells(products)[587][:3])
    assert final < original < velu / 2
    assert outcomes(products) == ["Reproduced", "Reproduced", "Differs"]
    assert cells(times)["Final + INTL"][-1] == "8.5% to 16.1%"
    assert_draws(products, tmp_path)
    assert_draws(times, tmp_path)


def test_parallel(tmp_path):
    cores = parallel.against_cores(ONCE)
    assert outcomes(cores)[0] == "Reproduced" and cells(cores)[4][2].endswith("(2.96)")
    assert_draws(cores, tmp_path)
    degree = parallel.against_degree(ONCE, "csidh-512")
    two, four, eight = map(float, cells(degree)[587][-3:])
    assert 1 < two <= 2 and two <= four <= 4 and four <= eight <= 8
    assert_draws(degree, tmp_path)
    workload = parallel.workload(ONCE._replace(stride=1), "csidh-512", 12)
    assert "the 12 smallest degrees" in workload.tables[0].caption
    assert cells(workload)["Total"][-2:] == ["1.74", "2.46"]


def test_theta(tmp_path):
    assert cells(theta.gluing(ONCE))["Codomain"][1:3] == ["8S + 4M"] * 2
    generic = theta.generic(ONCE)
    assert all(row[1] == row[2] for row in cells(generic).values())
    assert cells(generic)["Codomain"][-1] == "8S + 12M + I"
    totals = theta.totals(ONCE)
    assert cells(totals)[632] == ["175031", "175031", "160744", "160744", "143727", "157747"]
    assert outcomes(totals) == ["Reproduced", "Differs"]
    assert [iso.GF(p).characteristic().bit_length() for p in theta.PRIMES.values()] == [254, 381, 1293]
    assert_draws(theta.times(ONCE, [126]), tmp_path)


def test_pmns(tmp_path):
    field = pmns.field_503(ONCE)
    assert [cells(field)["its reduction"][k] for k in (1, 3, 5)] == ["55", "23 (2.39)", "33 (1.67)"]
    assert_draws(field, tmp_path)
    assert cells(pmns.field_736(ONCE))["Fp² square"][3] == "435 (1.29)"
    assert cells(pmns.sike_503(ONCE))["Decapsulation"][3] == "12689 (0.82)"
    assert cells(pmns.sike_736(ONCE))["Encapsulation"][3] == "24736 (1.17)"


def test_the_parts_of_a_chain_add_up():
    p = 2**253 * 3**161 * 7 - 1
    chain = iso.addition_chain(p - 2, "hybrid", window=8)
    parts = chains.parts(chain, 254)
    assert (sum(part.M for part in parts), sum(part.S for part in parts)) == (chain.M, chain.S)
    assert parts[2].S == 254


def test_the_command_prints_markdown_and_draws(tmp_path):
    assert list(PAPERS) == NAMES
    folder = tmp_path / "my plots"
    result = CliRunner().invoke(
        main, ["reproduce", "Chains", "--quick", "--markdown", "--plots", str(folder)]
    )
    assert result.exit_code == 0
    assert [line[5:12] for line in result.stdout.splitlines() if line.startswith("####")] == [
        f"Table {n}" for n in (2, 3, 4, 5)
    ]
    assert "| Binary | 380M + 511S | 2 | 0.63 | 380M + 510S | 2 |" in result.stdout
    assert result.stdout.count("**Reproduced.** Its methods cost") == 2
    assert "my%20plots/chains-3.png" in result.stdout and (folder / "chains-3.png").exists()


def test_the_command_prints_text(monkeypatch):
    monkeypatch.setitem(PAPERS, "theta", PAPERS["theta"]._replace(experiments=[theta.totals]))
    result = CliRunner().invoke(main, ["reproduce", "theta", "theta"])
    assert result.exit_code == 0 and result.stdout.count("Lin, Wang and Zhao") == 1
    assert ["126", "35025", "35025", "25235", "25235", "22493", "24224"] in map(
        str.split, result.stdout.split("\n")
    )
    assert "Verdicts: 1 reproduced, 1 different." in result.stdout


def test_the_command_refuses_before_it_measures(tmp_path):
    (tmp_path / "file").touch()
    for arguments, message in (["sidh"], "is not one of"), (["--plots", f"{tmp_path}/file/plots"], "plots"):
        result = CliRunner().invoke(main, ["reproduce", *arguments])
        assert result.exit_code != 0 and message in result.stderr and not result.stdout
