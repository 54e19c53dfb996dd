//! The laws of bases, orders, pairings and logarithms, on seeded random points.

use isogenie::{Backend, BigUint, Error, Field, MontgomeryCurve, Point, log_vartime};

/// A supersingular curve over Fp² whose group is (Z/`exponent`)², and a divisor n of that with its primes.
struct Case {
    curve: MontgomeryCurve,
    exponent: BigUint,
    n: BigUint,
    primes: &'static [u32],
}

/// The small fields meet the degenerate points that the cubical ladder leaves to Miller's algorithm.
fn cases() -> impl Iterator<Item = Case> {
    let table: [(&str, u64, &[u32]); 8] = [
        ("431", 2, &[2]),
        ("431", 3, &[3]),
        ("431", 4, &[2]),
        ("431", 432, &[2, 3]),
        ("419", 105, &[3, 5, 7]),
        ("2^127 - 1", 1 << 60, &[2]),
        ("SIKEp434", 243 << 20, &[2, 3]),
        ("csidh-512", 4 * 373 * 587, &[2, 373, 587]),
    ];
    let backends = Backend::available().into_iter().flat_map(move |backend| table.map(|row| (backend, row)));
    backends.map(|(backend, (p, n, primes))| {
        let field = Field::builder(p).quadratic().backend(backend).build().unwrap();
        let curve = MontgomeryCurve::new(&field.element(6)).unwrap();
        Case { curve, exponent: field.characteristic() + 1u32, n: n.into(), primes }
    })
}

impl Case {
    fn basis(&self) -> [Point; 2] {
        self.curve.torsion_basis_vartime(&self.n, None).unwrap()
    }

    /// Triples of uniform points of E\[n\].
    fn triples(&self) -> impl Iterator<Item = [Point; 3]> {
        let (count, cofactor) = (if self.exponent.bits() < 16 { 24 } else { 2 }, &self.exponent / &self.n);
        (0..count).map(move |k| [0, 1, 2].map(|i| self.curve.random_point(&[k, i]).multiply(&cofactor)))
    }
}

#[test]
fn a_basis_has_full_order_and_a_primitive_pairing() {
    for case in cases() {
        let ([p, q], n, field) = (case.basis(), &case.n, case.curve.field());
        for point in [&p, &q] {
            assert_eq!(&point.x_point().order_vartime(&case.exponent, None).unwrap(), n);
        }
        let root = p.weil_pairing_vartime(&q, n).unwrap();
        assert_eq!(root.pow(n), field.one());
        assert!(case.primes.iter().all(|prime| root.pow(&(n / prime)) != field.one()), "{n}");
        if !n.bit(0) {
            assert_eq!(q.multiply(&(n / 2u32)).x_point().x(), Some(field.zero()));
        }
    }
}

#[test]
fn pairings_are_bilinear_and_the_weil_pairing_alternates() {
    for case in cases() {
        let weil = |p: &Point, q: &Point| p.weil_pairing_vartime(q, &case.n).unwrap();
        let tate = |p: &Point, q: &Point| p.tate_pairing_vartime(q, &case.n).unwrap();
        let (one, any) = (case.curve.field().one(), case.curve.random_point(b"any"));
        for [p, q, r] in case.triples() {
            assert_eq!(weil(&(&p + &q), &r), weil(&p, &r) * weil(&q, &r));
            assert_eq!([weil(&p, &p), weil(&p, &q) * weil(&q, &p)], [one.clone(), one.clone()]);
            assert_eq!(tate(&(&p + &q), &any), tate(&p, &any) * tate(&q, &any));
            assert_eq!(tate(&p, &(&any + &r)), tate(&p, &any) * tate(&p, &r));
            assert_eq!(tate(&p, &any.multiply(&case.n)), one);
            // The unreduced Tate pairings have the Weil pairing as their quotient.
            let reduction = (case.curve.field().characteristic().pow(2) - 1u32) / &case.n;
            assert_eq!(weil(&p, &q).pow(&reduction) * tate(&q, &p), tate(&p, &q));
        }
    }
}

#[test]
fn logarithms_invert_multiplication() {
    for case in cases() {
        let ([p, q], n) = (case.basis(), &case.n);
        let root = p.weil_pairing_vartime(&q, n).unwrap();
        for [point, ..] in case.triples() {
            let [a, b] = point.coordinates_vartime([&p, &q], n, None).unwrap();
            assert!(&a < n && &b < n);
            assert_eq!(p.multiply(&a) + q.multiply(&b), point);
            assert_eq!(log_vartime(&root.pow(&a), &root, n, None).unwrap(), a);
            let order = point.x_point().order_vartime(n, None).unwrap();
            assert_eq!(point.multiply(&b).log_vartime(&point, n, None).unwrap(), b % order);
        }
    }
}

#[test]
fn points_outside_the_group_are_refused() {
    for case in cases() {
        let ([p, q], n) = (case.basis(), &case.n);
        assert_eq!(q.log_vartime(&p, n, None), Err(Error::NoLogarithm));
        assert!(matches!(q.coordinates_vartime([&p, &-&p], n, None), Err(Error::Torsion(_))));
        let divisor = n / case.primes[0];
        assert!(matches!(p.weil_pairing_vartime(&q, &divisor), Err(Error::Torsion(_))));
        assert!(matches!(p.x_point().order_vartime(&divisor, None), Err(Error::Torsion(_))));
    }
}
