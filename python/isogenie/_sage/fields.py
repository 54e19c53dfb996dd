"""A field of Sage's beside one of ours, with their elements, polynomials and embeddings."""

from functools import lru_cache
from typing import Any, NamedTuple

from .._core import GF, Embedding, FieldElement, Polynomial, PolynomialRing, default_backend
from .._rational import RationalFunction
from ..errors import InputError, InputTypeError, MismatchError
from .values import coefficients, kind, modulus, sage


class Fields(NamedTuple):
    """The isomorphism starts at our field with Sage's modulus."""

    theirs: Any
    ours: GF
    isomorphism: Embedding

    def here(self, x: Any) -> FieldElement:
        return self.isomorphism(coefficients(x))

    def there(self, x: FieldElement) -> Any:
        found = self.isomorphism.preimage(x).coefficients()
        return self.theirs(list(found) if len(found) > 1 else found[0])

    def ring_here(self, ring: Any) -> PolynomialRing:
        name = ring.variable_name()
        return PolynomialRing(self.ours, None if name.lower() == self.ours.variable_name().lower() else name)

    def ring_there(self, ring: PolynomialRing) -> Any:
        return self.theirs[ring.variable_name()]

    def polynomial_here(self, f: Any) -> Polynomial:
        return self.ring_here(f.parent())([self.here(c) for c in f.list()])

    def polynomial_there(self, f: Polynomial) -> Any:
        return self.ring_there(f.parent())([self.there(c) for c in f])

    def function_there(self, f: RationalFunction) -> Any:
        above = f.numerator()
        below = self.polynomial_there(f.denominator())
        if isinstance(above, Polynomial):
            return self.polynomial_there(above) / below
        x, y = self.theirs["x, y"].gens()
        constant, linear = (self.polynomial_there(part)(x) for part in above.list())
        return (constant + linear * y) / below(x)


def pair(theirs: Any, ours: GF | None, exact: bool) -> Fields:
    """Sage's field with the given one of ours, or else with the one that it becomes."""
    if kind(theirs) != "field" or not theirs.is_field():
        raise InputError(f"Isogenie has finite fields only, not {theirs}")
    if ours is not None and ours.order() != theirs.order():
        raise MismatchError(f"the fields have different sizes: {ours} and {theirs}")
    name = theirs.variable_name() if theirs.degree() > 1 else None
    # Equal fields may differ in these.
    details = (default_backend(), None) if ours is None else (ours.backend, ours.variable_name())
    isomorphism = _isomorphism(int(theirs.characteristic()), modulus(theirs), name, ours, exact, *details)
    return Fields(theirs, isomorphism.codomain(), isomorphism)


@lru_cache(maxsize=32)
def _isomorphism(
    p: int,
    polynomial: tuple[int, ...],
    name: str | None,
    ours: GF | None,
    exact: bool,
    backend: str,
    _: object,
) -> Embedding:
    degree = max(len(polynomial) - 1, 1)
    if ours is not None and modulus(ours) == polynomial:
        return ours.hom(ours)
    same = GF(p, degree, modulus=polynomial or None, name=name, backend=backend)
    if degree != 2 or (exact if ours is None else modulus(ours)[1]):
        return same.hom(ours or same)
    # In Fp[i], the root -b/2 + s*i of x^2 + b*x + c with the lesser s, so that x^2 - i^2 gives i.
    c, b, _ = same.modulus().list()
    square = b * b / 4 - c
    ours = ours or GF(p, 2, nonresidue=-1 if b and p % 4 == 3 else int(square))
    s = int((square / int(ours.gen() ** 2)).sqrt_vartime())
    return same.hom([(-b / 2, min(s, p - s))], ours)


def pair_for(ours: GF, parent: Any) -> Fields:
    """Our field with the given one of Sage's, or else with the one that has its modulus."""
    return pair(_default_parent(ours, ours.variable_name()) if parent is None else parent, ours, True)


@lru_cache(maxsize=32)
def _default_parent(field: GF, name: str) -> Any:
    if field.degree() == 1:
        return sage().GF(field.characteristic(), proof=False)
    size = field.characteristic(), field.degree()
    return sage().GF(size, name=name, modulus=list(modulus(field)), proof=False, check_irreducible=False)


def embedding_here(f: Any, field: GF | None, exact: bool) -> Embedding:
    """`field` stands for whichever end has its size."""
    ends = f.domain(), f.codomain()
    if any(kind(end) != "field" for end in ends) or not f.category_for().is_subcategory(sage().Rings()):
        raise InputTypeError(f"from_sage takes the homomorphisms of finite fields and of curves, not {f}")
    fits = [field is not None and field.order() == end.order() for end in ends]
    small, large = (
        pair(end, field if fit or not any(fits) else None, exact) for end, fit in zip(ends, fits, strict=True)
    )
    return small.ours.hom([large.here(f(small.there(small.ours.gen())))], large.ours)


def embedding_there(f: Embedding, parent: Any) -> Any:
    if parent is not None and not (isinstance(parent, list | tuple) and len(parent) == 2):
        raise InputTypeError("the parent of an embedding is the pair of Sage's two fields")
    small, large = map(pair_for, (f.domain(), f.codomain()), parent or (None, None))
    if small.ours.degree() == 1:
        return small.theirs.hom(large.theirs)
    return small.theirs.hom([large.there(f(small.here(small.theirs.gen())))], large.theirs)
