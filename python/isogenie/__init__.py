"""Fast isogenies over any prime given at run time. Nothing here is audited.

>>> E = MontgomeryCurve(GF("csidh-512"), 0)
>>> kernel = (E.base_field().characteristic() + 1) // 587 * E.x_point(2)
>>> E.isogeny(kernel, 587)(kernel).is_zero()
True
"""

from ._core import (
    GF,
    AdditionChain,
    FieldElement,
    Isogeny,
    IsogenyCost,
    MontgomeryCurve,
    PMNSBasis,
    Strategy,
    Point,
    XPoint,
    __version__,
    addition_chain,
    backends,
    isogeny_cost,
    pmns_bases,
)
from ._primes import KernelShape, SmoothPrime, primes, rank_primes
from .errors import (
    BackendError,
    DivisionByZeroError,
    InputError,
    InputTypeError,
    InvalidKeyError,
    IsogenieError,
    KernelError,
    LimitError,
    MismatchError,
    NotOnCurveError,
    NoMontgomeryFormError,
    NotPrimeError,
    NotSquareError,
    RandomSourceError,
    SingularCurveError,
)

__all__ = [
    "GF",
    "AdditionChain",
    "BackendError",
    "DivisionByZeroError",
    "FieldElement",
    "InputError",
    "InputTypeError",
    "InvalidKeyError",
    "IsogenieError",
    "Isogeny",
    "IsogenyCost",
    "KernelError",
    "KernelShape",
    "LimitError",
    "MismatchError",
    "MontgomeryCurve",
    "NotOnCurveError",
    "NoMontgomeryFormError",
    "NotPrimeError",
    "Point",
    "PMNSBasis",
    "NotSquareError",
    "RandomSourceError",
    "SingularCurveError",
    "SmoothPrime",
    "Strategy",
    "XPoint",
    "__version__",
    "addition_chain",
    "backends",
    "isogeny_cost",
    "pmns_bases",
    "primes",
    "rank_primes",
]
