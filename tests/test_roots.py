import random

import gmpy2
import pytest

import isogenie as iso

FIELDS = [
    ("csidh-512", 1, None),
    ("SIKEp434", 2, None),
    ("2^254*3^158*71+1", 1, None),
    ("2^255-19", 2, 2),
]


@pytest.mark.parametrize(("p", "degree", "nonresidue"), FIELDS)
def test_roots_and_inverses(p, degree, nonresidue):
    field, rng = iso.GF(p, degree, nonresidue=nonresidue), random.Random(1)
    p = field.characteristic()
    elements = [field([rng.randrange(p) for _ in range(degree)]) for _ in range(12)]
    for x, inverse in zip(elements, field.inverses(elements), strict=True):
        assert x * inverse == 1
        assert x.inverse() == x.inverse(method="chain") == x.inverse_vartime() == inverse
        square = gmpy2.legendre(int(x.norm()), p) == 1
        assert x.is_square() is x.is_square(method="chain") is x.is_square_vartime() is square
        assert (x * x).sqrt() == (x * x).sqrt_vartime() in (x, -x)
        if not square:
            for root in (x.sqrt, x.sqrt_vartime):
                pytest.raises(iso.NotSquareError, root)


def test_zero_and_bad_methods():
    field = iso.GF(83)
    assert field(0).sqrt() == 0 and field(0).is_square() and field.inverses([]) == []
    for invert in (field(0).inverse, field(0).inverse_vartime, lambda: field.inverses([1, 0])):
        pytest.raises(iso.DivisionByZeroError, invert)
    with pytest.raises(iso.InputError, match="unknown method"):
        field(2).inverse(method="magic")
