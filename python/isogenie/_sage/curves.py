"""A curve of Sage's beside one of ours, with their points."""

from functools import lru_cache
from typing import Any, NamedTuple

from .._core import GF, EllipticCurve, FieldElement, MontgomeryCurve, Morphism, PolynomialRing
from ..errors import MismatchError
from .fields import Fields, pair, pair_for
from .values import kind, sage


class Models(NamedTuple):
    """`same` has Sage's coefficients, and `change` leads from it to `ours` if that has others."""

    theirs: Any
    fields: Fields
    same: EllipticCurve
    ours: Any
    change: Morphism | None

    def here(self, point: Any) -> Any:
        xy = [0] if point.is_zero() else map(self.fields.here, point.xy())
        return self.ours(*xy) if self.change is None else self.change(self.same(*xy))

    def there(self, point: Any) -> Any:
        point = unwrapped(point)
        xy = (point if self.change is None else (~self.change)(point)).xy()
        return self.theirs(0) if xy is None else self.theirs(*map(self.fields.there, xy))


def unwrapped(value: Any) -> Any:
    """Sage has no twisted Montgomery curves, so they and their points cross as their Weierstrass models."""
    return getattr(value, "_isogenie_model", value)


def _roots(x: FieldElement) -> list[FieldElement]:
    """The square roots, with 1 first if it is one."""
    return [-(root := x.sqrt_vartime()), root] if x.is_square_vartime() else []


@lru_cache(maxsize=32)
def _montgomery(curve: EllipticCurve, *_: object) -> tuple[FieldElement, ...] | None:
    """(u, r, s, t) for y^2 = f(x), at the least root r of f for which f'(r) is a fourth power u^4."""
    b2, b4, b6, _b8 = curve.b_invariants()
    f = PolynomialRing(curve.base_field())([b6 / 4, b4 / 2, b2 / 4, 1])
    roots = [f[0]] if f[0].is_zero() and f[1].is_one() else f.roots(multiplicities=False)
    for r in sorted(roots, key=FieldElement.coefficients):
        for u in (u for square in _roots(f.derivative()(r)) for u in _roots(square)):
            return u, r, -curve.a1() / 2, -(curve.a1() * r + curve.a3()) / 2
    return None


def models(theirs: Any, field: GF | None, exact: bool) -> Models:
    """Sage's curve with the one that it becomes."""
    fields = pair(theirs.base_ring(), field, exact)
    ours = fields.ours
    same = EllipticCurve(ours, [fields.here(a) for a in theirs.a_invariants()])
    # Sage keeps the number of points here once it is known.
    order = getattr(theirs, "_order", None)
    if order is not None:
        same.set_order(order, check=False)
    # Equal curves may differ in the last two arguments.
    urst = None if exact or ours.degree() > 2 else _montgomery(same, ours.backend, ours.variable_name())
    if urst is None:
        return Models(theirs, fields, same, same, None)
    change = same.isomorphism(*urst)
    model = MontgomeryCurve(ours, change.codomain().a2())
    if order is not None:
        model.set_order(order, check=False)
    return Models(
        theirs,
        fields,
        same,
        model,
        None if urst[0].is_one() and not any(urst[1:]) else change._between(same, model),
    )


def curve_there(curve: Any, fields: Fields) -> Any:
    curve = unwrapped(curve)
    theirs = sage().EllipticCurve(fields.theirs, [fields.there(a) for a in curve.a_invariants()])
    if (order := curve._known()[0]) is not None:
        theirs.set_order(order, check=False)
    return theirs


def models_for(curve: Any, parent: Any) -> Models:
    """Our curve with the one of Sage's that it came from, or else with an equal one over Sage's field."""
    curve = unwrapped(curve)
    if kind(parent) != "curve":
        fields = pair_for(curve.base_field(), parent)
        return Models(curve_there(curve, fields), fields, curve._weierstrass(), curve, None)
    for exact in True, False:
        if (found := models(parent, curve.base_field(), exact)).ours == curve:
            return found
    raise MismatchError("its curve is not from_sage(parent); map it there with isomorphism_to")
