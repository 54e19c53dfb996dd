"""`import isogenie` loads little, and all that it leaves out still works in a fresh process."""

import pickle
import pkgutil
import subprocess
import sys

import pytest

import isogenie as iso


def fresh(code, **options):
    return subprocess.check_output([sys.executable, "-c", code], timeout=60, **options)


def test_importing_and_computing_load_no_slow_module():
    code = """if True:
        import sys
        before = set(sys.modules)
        import isogenie as iso, isogenie.ctidh, isogenie.sqisign
        E = iso.MontgomeryCurve(iso.GF(83), 0)
        E.isogeny(E.x_point(69), 7).codomain().j_invariant()
        iso.sqisign.verify("sqisign3-1", b"", b"", b"")
        print(*set(sys.modules) - before)
    """
    own = {f"isogenie{name}" for name in ["", "._core", "._loading", ".errors", ".ctidh", ".sqisign"]}
    assert set(fresh(code, text=True).split()) - {"copyreg"} == own


def test_every_name_and_submodule_is_an_attribute():
    modules = [module.name for module in pkgutil.walk_packages(iso.__path__, "isogenie.")]
    paths = [name for name in modules if "._" not in name and ".cli" not in name]
    assert "isogenie.insecure.sike" in paths
    paths += [f"isogenie.{name}" for name in ["map", *iso.__all__]]
    fresh(f"import isogenie; assert {set(iso.__all__)} <= set(dir(isogenie)); {', '.join(paths)}")
    with pytest.raises(AttributeError, match="no attribute 'sike'"):
        _ = iso.sike


@pytest.mark.parametrize(
    "value",
    ["iso.GF(83)(5)", "iso.ctidh.CTIDH('ctidh-512')", "next(iso.primes({2: 5}))", "iso.isogeny_cost(7)"],
)
def test_the_first_thing_done_may_be_to_write_or_to_read_a_pickle(value):
    data = fresh(f"import isogenie as iso, pickle, sys; sys.stdout.buffer.write(pickle.dumps({value}))")
    assert data == pickle.dumps(eval(value))
    code = "import pickle, sys; sys.stdout.buffer.write(pickle.dumps(pickle.load(sys.stdin.buffer)))"
    assert repr(pickle.loads(fresh(code, input=data))) == repr(eval(value))


def test_a_first_copy_works_and_a_first_pickle_of_a_private_key_is_refused():
    fresh("import copy, isogenie as iso; assert copy.deepcopy(iso.GF(83)) == iso.GF(83)")
    code = "import isogenie as iso, pickle; pickle.dumps(iso.ctidh.CTIDH('ctidh-512').generate())"
    with pytest.raises(subprocess.CalledProcessError) as failure:
        fresh(code, stderr=subprocess.PIPE, text=True)
    assert "a private key does not pickle" in failure.value.stderr
