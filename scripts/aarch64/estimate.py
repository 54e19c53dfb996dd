"""Prints the table of docs/aarch64.md: the instructions of jobs, and their cycles by llvm-mca.

It needs what `scripts/aarch64/traces` needs, and LLVM 19's tools; `LLVM=22` names another version.
"""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

JOBS = {"ladder:8": "Ladder", "isogeny:8": "587-isogeny", "theta:8": "Theta chain"}
BACKENDS = "aarch64", "neon"
CORES = "cortex-a72", "neoverse-n1", "neoverse-n2", "neoverse-v2"
# So many evenly spaced runs of so many instructions stand for a job.
SAMPLES = 40
LENGTH = 500


def llvm(tool: str, text: str, *arguments: str) -> str:
    command = [f"llvm-{tool}-{os.environ.get('LLVM', 19)}", *arguments]
    return subprocess.run(command, input=text, text=True, check=True, capture_output=True).stdout


def executed(job: str, backend: str) -> bytes:
    with tempfile.NamedTemporaryFile() as listing:
        environment = os.environ | {"INSTRUCTIONS": listing.name, "ISOGENIE_BACKEND": backend}
        subprocess.run(
            [Path(__file__).with_name("traces"), job], env=environment, check=True, capture_output=True
        )
        return listing.read()


def sample(code: bytes) -> str:
    """Assembly for runs of the instructions."""
    starts = (4 * (k * (len(code) // 4) // SAMPLES) for k in range(SAMPLES))
    listed = " ".join(hex(byte) for start in starts for byte in code[start : start + 4 * LENGTH])
    assembly = llvm("mc", listed, "--disassemble", "--triple=aarch64")
    # llvm-mca charges a call 100 cycles for its callee, which here is in the listing.
    return re.sub(r"\tbl(r?)\t", r"\tb\1\t", assembly)


def cycles_per_instruction(assembly: str, core: str) -> float:
    views = "--instruction-info=0", "--resource-pressure=0", "--json"
    report = llvm("mca", assembly, "--mtriple=aarch64", f"--mcpu={core}", "--iterations=1", *views)
    return 1 / float(json.loads(report)["CodeRegions"][0]["SummaryView"]["IPC"])


def main() -> None:
    print("| Job | Backend | Instructions |", " | ".join(CORES), "|")
    print("|---|---|" + "---:|" * (1 + len(CORES)))
    for job, name in JOBS.items():
        for backend in BACKENDS:
            code = executed(job, backend)
            assembly = sample(code)
            rates = [1, *(cycles_per_instruction(assembly, core) for core in CORES)]
            thousands = (f"{rate * len(code) / 4000:.0f}" for rate in rates)
            print(f"| {name} | `{backend}` |", " | ".join(thousands), "|", flush=True)


if __name__ == "__main__":
    main()
