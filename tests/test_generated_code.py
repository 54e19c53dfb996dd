"""Hot scalar programs become machine code where the system allows it. Each case has its own process."""

import subprocess
import sys

import pytest

import isogenie

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or "adx" not in isogenie.backends(), reason="code is generated on Linux with ADX"
)

PRELUDE = """
import ctypes, gc, os, sys
from isogenie.insecure.sike import SIKE

def executable():
    '''The permissions of the executable pages that belong to no file.'''
    lines = [line.split() for line in open("/proc/self/maps")]
    return [fields[1] for fields in lines if len(fields) == 5 and "x" in fields[1]]

def key(scheme):
    return scheme.keygen(seed=bytes(range(44)))[1]

expected = key(SIKE("SIKEp434", backend="portable"))
assert executable() == []
scheme = SIKE("SIKEp434", backend="adx")
"""
UNSUPPORTED = 77


def run(script):
    result = subprocess.run(
        [sys.executable, "-c", PRELUDE + script], capture_output=True, text=True, timeout=120
    )
    if result.returncode == UNSUPPORTED:
        pytest.skip("this kernel cannot refuse executable pages")
    assert result.returncode == 0, result.stderr


def test_pages_are_never_writable_serve_a_fork_and_go_with_their_field():
    run("""
assert all(key(scheme) == expected for _ in range(4))
assert set(executable()) == {"r-xp"}
if (child := os.fork()) == 0:
    os._exit(any(key(scheme) != expected for _ in range(20)))
assert os.waitpid(child, 0)[1] == 0
del scheme
gc.collect()
assert executable() == []
""")


def test_the_interpreter_goes_on_where_executable_pages_are_refused():
    run(f"""
PR_SET_MDWE, REFUSE_EXEC_GAIN = 65, 1
before = executable()
if ctypes.CDLL(None).prctl(PR_SET_MDWE, *map(ctypes.c_ulong, [REFUSE_EXEC_GAIN, 0, 0, 0])) != 0:
    sys.exit({UNSUPPORTED})
assert all(key(scheme) == expected for _ in range(4))
assert executable() == before
""")
