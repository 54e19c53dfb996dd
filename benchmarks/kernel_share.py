"""The share of a profile that lies in multiplication kernels, on x86-64 Linux with `perf` and `objdump`.

    perf record -o job.data python job.py && python benchmarks/kernel_share.py job.data

A kernel is a basic block of the extension that holds a wide multiplication. Only samples in the
extension and in the C library count, so that the start of Python does not.
"""

import re
import subprocess
import sys
from bisect import bisect
from collections import Counter

from isogenie import _core

MULTIPLICATIONS = ("vpmadd52", "vpmuludq", "mulx", "mul ")
FUNCTION = re.compile(r"([0-9a-f]+) <(.*)>:")
INSTRUCTION = re.compile(r"\s+([0-9a-f]+):\s+(.*)")
TARGET = re.compile(r"j\w+\s+([0-9a-f]+) ")
MAPPING = re.compile(r"\[0x(\w+)\(\w+\) @ (\w+) .*r-xp .*/_core\.")


def lines(*command: str) -> list[str]:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def blocks() -> tuple[list[int], set[int]]:
    """The first address of each basic block, and the ranks of those that multiply."""
    starts, products = set(), []
    for line in lines("objdump", "--disassemble", "--no-show-raw-insn", _core.__file__):
        if function := FUNCTION.match(line):
            starts.add(int(function[1], 16))
        elif instruction := INSTRUCTION.match(line):
            address, text = int(instruction[1], 16), instruction[2]
            if text.startswith(MULTIPLICATIONS):
                products.append(address)
            elif text.startswith(("j", "ret", "call")):
                starts.add(address + 1)
                if target := TARGET.match(text):
                    starts.add(int(target[1], 16))
    ordered = sorted(starts)
    return ordered, {bisect(ordered, address) for address in products}


def main() -> None:
    starts, kernels = blocks()
    # perf maps offsets in the file, and objdump gives addresses.
    text = next(line.split() for line in lines("objdump", "--headers", _core.__file__) if " .text " in line)
    shift = int(text[3], 16) - int(text[5], 16)
    for profile in sys.argv[1:]:
        samples: Counter[bool] = Counter()
        for line in lines("perf", "script", "--input", profile, "--show-mmap-events", "--fields", "ip,dso"):
            if "PERF_RECORD" in line:
                if mapping := MAPPING.search(line):
                    base = int(mapping[1], 16) - int(mapping[2], 16) - shift
            elif "/_core." in line:
                samples[bisect(starts, int(line.split()[0], 16) - base) in kernels] += 1
            elif "/libc." in line:
                samples[False] += 1
        print(f"{profile}: {samples[True] / samples.total():.0%} of {samples.total()} samples")


if __name__ == "__main__":
    main()
