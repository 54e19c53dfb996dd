"""The results of five papers, measured on this machine. It is not a Python API."""

import platform
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from .. import __version__
from .._core import _cores, default_backend
from . import chains, parallel, pmns, sqrt_velu, theta
from .report import NOISE, TOLERANCE, Result
from .timing import Effort, scalar_backend


class Paper(NamedTuple):
    title: str
    source: str
    experiments: list[Callable[[Effort], Result]]


PAPERS = {
    "sqrt-velu": Paper(
        "√élu",
        'Lin, Wang, Zhao and Zheng, "Efficient Implementation of √élu\'s Formulas". '
        "It changes the code of CTIDH, and its times are from an Intel Core i9-12900K.",
        [sqrt_velu.products, sqrt_velu.times],
    ),
    "parallel": Paper(
        "Parallel √élu",
        "Chávez-Saab, Ortega and Pizarro-Madariaga, "
        '"On the Parallelization of Square-Root Vélu\'s Formulas". '
        "Its times are from an Intel Xeon Gold 6230R at 2.1 GHz.",
        [parallel.against_cores, parallel.against_degree, parallel.workload],
    ),
    "theta": Paper(
        "Theta coordinates",
        'Lin, Wang and Zhao, "A Note on (2,2)-isogenies via Theta Coordinates". '
        "It compares with two versions of the code of Dartois, Maino, Pope and Robert, "
        "on an Intel Core i7-10510U at 1.8 GHz.",
        [theta.gluing, theta.generic, theta.totals, theta.times],
    ),
    "pmns": Paper(
        "PMNS arithmetic",
        'Bouvier and Imbert, "An Alternative Approach for SIDH Arithmetic". '
        "Its cycles are from an Intel Core i7-8700, and its Montgomery form is SIKE's assembly for one "
        "prime. The one here takes any prime, which favours PMNS. SIKE is broken.",
        [pmns.field_503, pmns.sike_503, pmns.field_736, pmns.sike_736],
    ),
    "chains": Paper(
        "Addition chains",
        "Koziel, Azarderakhsh, Jao and Mozaffari-Kermani, "
        '"On Fast Calculation of Addition Chains for Isogeny-Based Cryptography". '
        "Its times are from a Jetson TK1.",
        [chains.breakdown, chains.methods, chains.families, chains.sizes],
    ),
}


def conditions() -> str:
    """The machine and the method."""
    cpuinfo = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    processor = name[1] if name else platform.machine()
    return (
        f"Isogenie {__version__} on {processor}, with {_cores()} core{'s' * (_cores() > 1)}. "
        f"The default backend is {default_backend()}, and {scalar_backend()} stands in for the papers' "
        "scalar code. A time is the least of interleaved runs, and the answer of each run is checked. "
        f"A speed-up counts as reproduced if it is off by at most {TOLERANCE:.0%} of the paper's gain or "
        f"loss, or by at most {NOISE}."
    )
