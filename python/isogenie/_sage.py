"""Fields, elements, curves and points to and from Sage, which is imported only here and only when asked."""

from fractions import Fraction
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from ._core import GF, FieldElement, MontgomeryCurve, Point, XPoint
from .errors import InputError, InputTypeError, MismatchError, NoMontgomeryFormError


def _sage() -> Any:
    """Sage's global names. passagemath's schemes package has them in a module of its own."""
    return import_module("sage.all" if find_spec("sage.all") else "sage.all__sagemath_schemes")


def _kind(value: Any) -> str | None:
    """What a Sage object is, from the names of its classes."""
    names = {cls.__name__ for cls in type(value).__mro__ if str(cls.__module__).startswith("sage.")}
    kinds = {
        "Integer": "integer",
        "Rational": "rational",
        "FiniteField": "field",
        "FiniteRingElement": "element",
        "FinitePolyExtElement": "element",
        "EllipticCurve_generic": "curve",
        "EllipticCurvePoint_field": "point",
    }
    return next((kind for name, kind in kinds.items() if name in names), None)


def _is_number(value: Any) -> bool:
    return _kind(value) in ("integer", "rational", "element")


def _coefficients(value: Any) -> list[int]:
    """Those of Sage's residue or element, in its generator."""
    return [int(c) for c in value.polynomial().list()] or [0]


def _element(value: Any, field: GF) -> Any:
    """Sage's number as an argument of `field`. Outside Fp the two fields must have the same modulus."""
    if not _is_number(value):
        raise InputTypeError(f"a field element must be a number, not Sage's {type(value).__name__}")
    if _kind(value) != "element":
        return Fraction(int(value.numerator()), int(value.denominator()))
    theirs = value.parent()
    if theirs.characteristic() != field.characteristic():
        raise MismatchError(f"the elements belong to different fields: {field} and Sage's {theirs}")
    coefficients = _coefficients(value)
    if len(coefficients) > 1 and not _same_modulus(theirs, field):
        raise MismatchError(f"Sage's {theirs} has another modulus than {field}; convert with from_sage")
    return coefficients


def _same_modulus(theirs: Any, ours: GF) -> bool:
    if theirs.degree() != ours.degree():
        return False
    total = ours(0)
    for coefficient in reversed(theirs.modulus().list()):
        total = total * ours.gen() + int(coefficient)
    return not total


def _equals(ours: FieldElement, theirs: Any) -> bool:
    """Whether our element is Sage's number. It is refused if that depends on an embedding."""
    field = ours.parent()
    if _kind(theirs) == "element":
        if theirs.parent().characteristic() != field.characteristic():
            return False
        if len(_coefficients(theirs)) > 1 and not any(ours.coefficients()[1:]):
            return False
    return ours == field(theirs)


class _Fields(NamedTuple):
    """A field of Sage's and one of ours, with Sage's generator in ours."""

    theirs: Any
    ours: GF
    generator: FieldElement

    def here(self, x: Any) -> FieldElement:
        if self.theirs.degree() == 1:
            return self.ours(int(x))
        polynomial = x.polynomial()
        return int(polynomial[0]) + int(polynomial[1]) * self.generator

    def there(self, x: FieldElement) -> Any:
        if x == x.conjugate():
            return self.theirs(int(x))
        b = (x - x.conjugate()) / (self.generator - self.generator.conjugate())
        return int(x - b * self.generator) + int(b) * self.theirs.gen()


def _fields(theirs: Any, ours: GF | None) -> _Fields:
    if _kind(theirs) != "field" or theirs.degree() > 2:
        raise InputError(f"Isogenie has the fields GF(p) and GF(p^2) only, not {theirs}")
    if ours is not None and not isinstance(ours, GF):
        raise InputTypeError(f"field must be a GF, not {type(ours).__name__}")
    if ours is not None and ours.order() != theirs.order():
        raise MismatchError(f"the fields have different sizes: {ours} and {theirs}")
    modulus = tuple(int(c) for c in theirs.modulus())[:2] if theirs.degree() == 2 else ()
    key = int(theirs.characteristic()), modulus, ours, ours and ours.backend
    generator = _generator(*key)
    return _Fields(theirs, generator.parent(), generator)


@lru_cache(maxsize=32)
def _generator(p: int, modulus: tuple[int, ...], field: GF | None, backend: str | None) -> FieldElement:
    """The root -b/2 + s*i of x^2 + b*x + c with the lesser s, so that x^2 - i^2 gives i."""
    if not modulus:
        return (field or GF(p)).gen()
    c, b = (GF(p)(coefficient) for coefficient in modulus)
    square = b * b / 4 - c
    field = field or GF(p, 2, nonresidue=-1 if b and p % 4 == 3 else int(square))
    s = int((square / int(field.gen() ** 2)).sqrt_vartime())
    return field((-b / 2, min(s, p - s)))


class _Models(NamedTuple):
    """Sage's curve and ours. Their points are related by x = u^2 x' + r and y = u^3 y' - (a1 x + a3)/2."""

    theirs: Any
    fields: _Fields
    ours: MontgomeryCurve
    u: FieldElement
    r: FieldElement

    def offset(self, x: FieldElement) -> FieldElement:
        return (self.fields.here(self.theirs.a1()) * x + self.fields.here(self.theirs.a3())) / 2

    def here(self, point: Any) -> Point:
        if point.is_zero():
            return self.ours.zero()
        x, y = (self.fields.here(coordinate) for coordinate in point.xy())
        return self.ours((x - self.r) / self.u**2, (y + self.offset(x)) / self.u**3)

    def there(self, point: Point) -> Any:
        if point.curve() != self.ours:
            raise MismatchError(
                "the point does not lie on from_sage(parent); map it there with isomorphism_to"
            )
        if (xy := point.xy()) is None:
            return self.theirs(0)
        x = self.u**2 * xy[0] + self.r
        return self.theirs(self.fields.there(x), self.fields.there(self.u**3 * xy[1] - self.offset(x)))


def _roots(x: FieldElement) -> list[FieldElement]:
    """The square roots, with 1 first if it is one."""
    return [-(root := x.sqrt_vartime()), root] if x.is_square_vartime() else []


def _models(curve: Any, field: GF | None) -> _Models:
    fields = _fields(curve.base_ring(), field)
    invariants = tuple(fields.here(b).coefficients() for b in curve.b_invariants()[:3])
    return _Models(curve, fields, *_montgomery(fields, fields.ours.backend, invariants))


@lru_cache(maxsize=32)
def _montgomery(
    fields: _Fields, backend: str, invariants: tuple[tuple[int, ...], ...]
) -> tuple[MontgomeryCurve, FieldElement, FieldElement]:
    """The model of y^2 = f(x) at the least root r of f for which f'(r) is a fourth power u^4."""
    b2, b4, b6 = (fields.ours(b) for b in invariants)
    a2, a4, a6 = b2 / 4, b4 / 2, b6 / 4
    if not a6 and not a4 - 1:
        roots = [a6]
    else:
        cubic = fields.theirs["x"]([*(fields.there(a) for a in (a6, a4, a2)), 1])
        roots = [fields.here(root) for root in cubic.roots(multiplicities=False)]
    for r in sorted(roots, key=FieldElement.coefficients):
        for u in (u for square in _roots((3 * r + 2 * a2) * r + a4) for u in _roots(square)):
            return MontgomeryCurve(fields.ours, (3 * r + a2) / u**2), u, r
    raise NoMontgomeryFormError("the curve has no model y^2 = x^3 + A*x^2 + x over its field")


def from_sage(value: Any, field: GF | None = None) -> Any:
    """Sage's integer, finite field, element, elliptic curve or point as ours; a list or tuple item by item.

    A curve in another Weierstrass form becomes an isomorphic Montgomery curve, always the same one, and its
    points follow it. Sage's generator of GF(p^2) becomes a root of its modulus. `field` is the field to
    use, for its backend or its nonresidue.
    """
    match "list" if isinstance(value, list | tuple) else _kind(value):
        case "list":
            items = [from_sage(item, field) for item in value]
            return tuple(items) if isinstance(value, tuple) else items
        case "integer":
            return int(value)
        case "field":
            return _fields(value, field).ours
        case "element":
            return _fields(value.parent(), field).here(value)
        case "curve":
            return _models(value, field).ours
        case "point":
            return _models(value.curve(), field).here(value)
    raise InputTypeError(
        f"from_sage takes Sage's integers, fields, elements, curves and points, not {type(value).__name__}"
    )


@lru_cache(maxsize=32)
def _default_parent(field: GF) -> Any:
    if field.degree() == 1:
        return _sage().GF(field.characteristic(), proof=False)
    modulus = [int(-(field.gen() ** 2)), 0, 1]
    return _sage().GF((field.characteristic(), 2), name="i", modulus=modulus, proof=False)


def to_sage(value: Any, parent: Any = None) -> Any:
    """Our field, element, curve or point as Sage's; a list or tuple item by item.

    `parent` is the field of Sage's to use, by default one with the generator i. For a point it may instead be
    the curve of Sage's that its curve came from, in any Weierstrass form.
    """
    if isinstance(value, list | tuple):
        items = [to_sage(item, parent) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    if isinstance(value, Point):
        curve = parent if _kind(parent) == "curve" else to_sage(value.curve(), parent)
        return _models(curve, value.curve().base_field()).there(value)
    if not isinstance(value, GF | FieldElement | MontgomeryCurve):
        hint = "; Sage has no x-only points, so pass its x() or lift it" if isinstance(value, XPoint) else ""
        raise InputTypeError(
            f"to_sage takes fields, elements, curves and points, not {type(value).__name__}{hint}"
        )
    element = (
        value.gen() if isinstance(value, GF) else value.A if isinstance(value, MontgomeryCurve) else value
    )
    fields = _fields(_default_parent(element.parent()) if parent is None else parent, element.parent())
    if isinstance(value, MontgomeryCurve):
        return _sage().EllipticCurve(fields.theirs, [0, fields.there(element), 0, 1, 0])
    return fields.theirs if isinstance(value, GF) else fields.there(element)
