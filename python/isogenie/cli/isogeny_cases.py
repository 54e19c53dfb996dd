"""The isogeny that a case describes, on either kind of curve."""

from typing import Any

from .. import (
    EllipticCurve,
    EllipticPoint,
    InputError,
    Isogeny,
    KernelError,
    MontgomeryCurve,
    NoMontgomeryFormError,
    NotOnCurveError,
    Polynomial,
    PolynomialRing,
)
from .._core import word
from .case import Case, is_near
from .cases import Answer

KEYS = "A", "degree", "kernel", "kernel_polynomial", "points"
WEIERSTRASS_KEYS = "curve", "codomain", "embedding", "extension_points", "dual", "kind", "l"


def solve(case: Case, backend: str | None, show_kernel: bool, **options: Any) -> Answer:
    """The options are those of `isogeny`."""
    has_kernel = case.has("kernel") or case.has("kernel_polynomial")
    if "a" in case.values:
        if _is_dual(case) or case.has("l") and not has_kernel or case.has("extension_points"):
            raise InputError('"dual", "l" and "extension_points" need the curve as "curve": [0, A, 0, 1, 0]')
        phi, answer = _from_montgomery(case, backend, options)
        return answer | _kernel(phi, show_kernel)
    case.refuse_near_misses((*KEYS, *WEIERSTRASS_KEYS))
    field = case.field(1, backend)
    if not case.has("curve"):
        raise InputError('the case has no "A" and no "curve"')
    curve = EllipticCurve(field, case.list("curve"))
    if case.has("l") and case.has("degree") and word("l", case["l"]) != word("the degree", case["degree"]):
        raise InputError('"l" and "degree" differ')
    if not case.has("l") or has_kernel or case.has("codomain"):
        phi, answer = _from_weierstrass(case, curve, backend, options)
        return answer | _kernel(phi, show_kernel)
    if _is_dual(case) or case.has("extension_points"):
        raise InputError('"dual" and "extension_points" need one isogeny, and "l" alone gives all')
    points = _full_points(case, "points", curve)
    found = curve.isogenies_prime_degree(case["l"], progress=options["progress"])
    found.sort(key=lambda phi: [c.coefficients() for c in phi.kernel_polynomial().list()])
    return {"isogenies": [_answer(phi, phi.map(points)) | _kernel(phi, True) for phi in found]}


def _is_dual(case: Case) -> bool:
    kind = str(case.values.get("kind")).strip().lower()
    if kind != "dual" and is_near(kind, "dual"):
        raise InputError(f'the kind "{kind}" is unknown; did you mean "dual"?')
    is_dual = case.values.get("dual", kind == "dual")
    # A Montgomery case may note anything else under that key.
    if not isinstance(is_dual, bool) and "a" not in case.values:
        raise InputError('"dual" must be true or false')
    return is_dual is True


def _kernel(phi: Isogeny, wanted: bool) -> Answer:
    return {"kernel_polynomial": phi.kernel_polynomial()} if wanted else {}


def _kernel_polynomial(case: Case, curve: MontgomeryCurve | EllipticCurve) -> Polynomial | None:
    value = case.get("kernel_polynomial")
    return None if value is None else PolynomialRing(curve.base_field())(value)


def _check_kernel(case: Case, phi: Isogeny) -> None:
    """A case that gives its kernel twice must give the same one."""
    given = _kernel_polynomial(case, phi.domain()) if case.has("kernel") else None
    if given is not None and given.monic() != phi.kernel_polynomial():
        raise KernelError('"kernel" and "kernel_polynomial" are different kernels')


def _from_montgomery(case: Case, backend: str | None, options: dict[str, Any]) -> tuple[Isogeny, Answer]:
    if case.part("extension"):
        raise InputError('a kernel over an "extension" needs the curve as "curve": [0, A, 0, 1, 0]')
    curve = MontgomeryCurve(case.field(1, backend), case["A"])
    if (
        isinstance(case.values.get("curve"), list)
        and EllipticCurve(curve.base_field(), case["curve"]) != curve._weierstrass()
    ):
        raise InputError('"A" and "curve" are different curves')
    polynomial = None if case.has("kernel") else _kernel_polynomial(case, curve)
    kernel = curve.x_point(case["kernel"]) if polynomial is None else polynomial
    points = [curve.x_point(x) for x in case.list("points")]
    degree = case["degree"] if polynomial is None else case.get("degree")
    phi = curve.isogeny(kernel, degree, points, **options)
    _check_kernel(case, phi)
    codomain = phi.codomain()
    if isinstance(codomain, EllipticCurve):
        raise NoMontgomeryFormError(
            "the codomain has no Montgomery form over this field; "
            'for a Weierstrass one, give the curve as "curve": [0, A, 0, 1, 0]'
        )
    twisted = {} if isinstance(codomain, MontgomeryCurve) else {"twisted": True}
    return phi, {
        "codomain": {"A": codomain.A, "j": codomain.j_invariant(), **twisted},
        "images": [image.x() for image in phi.images],
    }


def _full_points(case: Case, key: str, curve: EllipticCurve) -> list[EllipticPoint]:
    shape = f'"{key}" must be a list of points, each [x, y] or null'

    def point(number: int, xy: Any) -> EllipticPoint:
        if xy is not None and not (isinstance(xy, list) and len(xy) == 2):
            raise InputError(shape)
        try:
            return curve.zero() if xy is None else curve(*xy)
        except NotOnCurveError as error:
            # Over Fp2 a lone point looks like two.
            hint = f"; {shape}" if len(given) == 2 == curve.base_field().degree() else ""
            raise NotOnCurveError(f'point {number} of "{key}" is not on the curve{hint}') from error

    given = case.list(key)
    if len(given) == 2 and any(isinstance(item, int | str) for item in given):
        given = [given]
    return [point(number, xy) for number, xy in enumerate(given, 1)]


def _answer(phi: Isogeny, images: Any) -> Answer:
    return {
        "degree": phi.degree(),
        "codomain": list(phi.codomain().a_invariants()),
        "j": phi.codomain().j_invariant(),
        "images": [image.xy() for image in images],
    }


def _from_weierstrass(
    case: Case, curve: EllipticCurve, backend: str | None, options: dict[str, Any]
) -> tuple[Isogeny, Answer]:
    embedding = case.embedding(curve.base_field(), backend)

    def extended(curve: EllipticCurve) -> EllipticCurve:
        return curve if embedding is None else curve.change_ring(embedding)

    kernel = (
        _full_points(case, "kernel", extended(curve))
        if case.has("kernel")
        else _kernel_polynomial(case, curve)
    )
    codomain = EllipticCurve(curve.base_field(), case.list("codomain")) if case.has("codomain") else None
    if kernel is None and codomain is None:
        raise InputError('the case has no "kernel", "kernel_polynomial", "codomain" or "l"')
    is_dual = _is_dual(case)
    points = [] if is_dual else _full_points(case, "points", curve)
    phi = curve.isogeny(kernel, case.get("degree", case.get("l")), points, codomain=codomain, **options)
    _check_kernel(case, phi)
    f = phi.dual() if is_dual else phi
    answer = _answer(phi, f.map(_full_points(case, "points", f.domain())) if is_dual else phi.images)
    if case.has("extension_points"):
        images = f.map(_full_points(case, "extension_points", extended(f.domain())))
        answer["extension_images"] = [image.xy() for image in images]
    return phi, answer
