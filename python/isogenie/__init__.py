"""Fast isogenies over any prime given at run time. Nothing here is audited.

>>> E = MontgomeryCurve(GF("csidh-512"), 0)
>>> kernel = (E.base_field().characteristic() + 1) // 587 * E.x_point(2)
>>> E.isogeny(kernel, 587)(kernel).is_zero()
True
"""

from . import _pickle as _pickle
from ._core import (
    GF,
    AdditionChain,
    FieldElement,
    Isogeny,
    IsogenyCost,
    MontgomeryCurve,
    Morphism,
    PMNSBasis,
    Point,
    ProductIsogeny,
    Strategy,
    XPoint,
    __version__,
    addition_chain,
    backends,
    isogeny_cost,
    pmns_bases,
)

# Not in __all__, where it would hide the built-in.
from ._jobs import map as map
from ._plan import IsogenyPlan, OddStep, plan
from ._primes import KernelShape, SmoothPrime, primes, rank_primes
from ._sage import from_sage, to_sage
from .errors import (
    BackendError,
    DependentGeneratorsError,
    DivisionByZeroError,
    InputError,
    InputTypeError,
    InvalidKeyError,
    IsogenieError,
    KernelError,
    LimitError,
    MismatchError,
    NoMontgomeryFormError,
    NotIsotropicError,
    NotOnCurveError,
    NotPrimeError,
    NotRationalError,
    NotSplitError,
    NotSquareError,
    NotSupersingularError,
    RandomSourceError,
    SingularCurveError,
    TorsionError,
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
    "IsogenyPlan",
    "KernelError",
    "KernelShape",
    "LimitError",
    "MismatchError",
    "MontgomeryCurve",
    "Morphism",
    "NotOnCurveError",
    "NoMontgomeryFormError",
    "NotPrimeError",
    "Point",
    "ProductIsogeny",
    "NotIsotropicError",
    "NotSplitError",
    "NotRationalError",
    "DependentGeneratorsError",
    "PMNSBasis",
    "NotSquareError",
    "NotSupersingularError",
    "OddStep",
    "RandomSourceError",
    "SingularCurveError",
    "SmoothPrime",
    "Strategy",
    "TorsionError",
    "XPoint",
    "__version__",
    "addition_chain",
    "backends",
    "from_sage",
    "isogeny_cost",
    "plan",
    "pmns_bases",
    "primes",
    "rank_primes",
    "to_sage",
]
