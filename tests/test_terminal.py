"""The command line as a process, on a terminal and on a full disk."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

from isogenie.cli import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a pseudo-terminal and /dev/full")

SEARCH = ["primes", "2^500", "--cofactors", "1..20000", "--threads", "1", "--json"]
WITH_BAR = "from isogenie.cli import main, progress; progress.DELAY_SECONDS = -1; main()"


def on_a_terminal(stdout=None):
    """What the search shows on a terminal that is narrower than its lines."""
    screen, device = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "60"}
    command = [sys.executable, "-c", WITH_BAR, *SEARCH]
    shown = b""
    with subprocess.Popen(command, stdout=stdout or device, stderr=device, env=environment) as process:
        os.close(device)
        with suppress(OSError):  # The end of a terminal's output is an error.
            while chunk := os.read(screen, 1 << 16):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0
    return shown.decode()


def test_a_progress_bar_leaves_results_whole_and_where_they_were_sent(tmp_path):
    expected, path = CliRunner().invoke(main, SEARCH).stdout, tmp_path / "primes"
    with path.open("w") as file:
        shown = on_a_terminal(file)
    assert "Searching" in shown and path.read_text() == expected != ""
    shown = on_a_terminal()
    assert "Searching" in shown and all(line in shown for line in expected.splitlines())


def test_a_full_disk_is_named():
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [sys.executable, "-m", "isogenie", "info"], stdout=full, stderr=subprocess.PIPE
        )
    assert result.returncode and result.stderr.startswith(b"Error: [Errno 28]")
