"""Fast isogenies over any prime given at run time. Nothing here is audited.

>>> E = MontgomeryCurve(GF("csidh-512"), 0)
>>> kernel = (E.base_field().characteristic() + 1) // 587 * E.x_point(2)
>>> E.isogeny(kernel, 587)(kernel).is_zero()
True
"""

from ._core import (
    GF,
    FieldElement,
    Isogeny,
    IsogenyCost,
    MontgomeryCurve,
    Point,
    PMNSBasis,
    XPoint,
    __version__,
    backends,
    isogeny_cost,
    pmns_bases,
)
from .errors import (
    BackendError,
    DivisionByZeroError,
    InputError,
    InputTypeError,
    IsogenieError,
    KernelError,
    LimitError,
    MismatchError,
    NotOnCurveError,
    NotPrimeError,
    SingularCurveError,
)

__all__ = [
    "GF",
    "BackendError",
    "DivisionByZeroError",
    "FieldElement",
    "InputError",
    "InputTypeError",
    "IsogenieError",
    "Isogeny",
    "IsogenyCost",
    "KernelError",
    "LimitError",
    "MismatchError",
    "MontgomeryCurve",
    "NotOnCurveError",
    "NotPrimeError",
    "Point",
    "PMNSBasis",
    "SingularCurveError",
    "XPoint",
    "__version__",
    "backends",
    "isogeny_cost",
    "pmns_bases",
]
