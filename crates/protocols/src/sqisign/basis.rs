//! The torsion bases that a signer and a verifier must agree on.

use isogenie::curve::formula::Xz;
use isogenie::field::{Field, Tracer, Wire};
use isogenie::{BigUint, Element};

use super::encoding::HintedCurve;
use super::{Parameters, Rejection};

/// (X : Z).
pub(super) type Abscissa = [Element; 2];

/// The doublings in one program.
const FUSED: usize = 8;

impl HintedCurve {
    /// (A + 2)/4.
    pub fn a24(&self) -> Element {
        let field = self.coefficient.field();
        &self.curve.edwards()[0] * field.element((field.characteristic() + 1u32) >> 2)
    }

    /// factor·2^doublings times each point. The factor is small, and the abscissas are not 0 if it exceeds 1.
    pub fn multiples(&self, points: &[&Abscissa], factor: u32, doublings: usize) -> Vec<Element> {
        fn formula(t: &Tracer, &(count, factor, doublings): &(usize, u32, usize)) {
            let (points, a24) = ((0..count).map(|_| Xz::input(t)).collect::<Vec<_>>(), t.input());
            for point in points {
                let ladder =
                    (0..factor.ilog2()).rev().fold([point, point.double_affine(a24)], |[low, high], bit| {
                        let sum = low.add(high, point);
                        if factor >> bit & 1 == 1 {
                            [sum, high.double_affine(a24)]
                        } else {
                            [low.double_affine(a24), sum]
                        }
                    });
                t.output((0..doublings).fold(ladder[0], |point, _| point.double_affine(a24)).wires());
            }
        }
        let (own, count) = (self.coefficient.field(), points.len());
        let fused = |field: &Field| field.program((count, 1, FUSED), formula);
        let field = own.with_or_without_lanes(|field| fused(field).cycles());
        let (mut state, a24) = (field.load(points.iter().copied().flatten()), field.load([&self.a24()]));
        field.program((count, factor, doublings % FUSED), formula).update(&mut state, 0, &[a24.all()], &[]);
        let program = fused(field);
        (0..doublings / FUSED).for_each(|_| program.update(&mut state, 0, &[a24.all()], &[]));
        own.read(state.all())
    }

    /// The abscissa that the hint stands for: b·A if it is 2b, and −A/(1 + ib) if it is 2b + 1. For b = 0 it is
    /// the first of that form, from b = 128 on, that lies on the curve. The search must be bounded, since for
    /// some curves there is none.
    fn hinted_abscissa(&self) -> Option<Abscissa> {
        let (a, field, odd) = (&self.coefficient, self.coefficient.field(), self.hint % 2 == 1);
        let candidate = |b: u32| {
            if odd { [-a, field.pair(1, b).expect("Fp²")] } else { [a * field.element(b), field.one()] }
        };
        if self.hint > 1 {
            return Some(candidate(u32::from(self.hint / 2)));
        }
        let suitable = |[x, z]: &Abscissa| {
            !(odd && z.is_square_vartime()) && (x * z * ((a * z + x) * x + z.square())).is_square_vartime()
        };
        (128..).take(if odd { 1024 } else { 256 }).map(candidate).find(suitable)
    }

    /// The abscissas of P + Q or P − Q, whichever [`sqrt`] chooses.
    fn difference(&self, p: &Abscissa, q: &Abscissa) -> Option<Abscissa> {
        let quadratic = |t: &Tracer, _: &()| {
            let (p, q, a) = (Xz::input(t), Xz::input(t), t.input());
            let (xx, zz, xz, zx) = (p.x * q.x, p.z * q.z, p.x * q.z, p.z * q.x);
            // x(P ± Q) are the roots of b₂x² − 2b₁x + b₀. Scaling by the conjugate of b₂ makes the choice of root
            // independent of how P and Q are scaled.
            let b1 = (xx + zz) * (xz + zx) + a.times(2) * (xx * zz);
            let [b0, b2] = [xx - zz, xz - zx].map(Wire::square);
            let [b0, b1, b2] = [b0, b1, b2].map(|b| b * b2.conjugate());
            t.output([b1, b2, b1.square() - b0 * b2]);
        };
        let inputs = p.iter().chain(q).chain([&self.coefficient]);
        let [b1, b2, discriminant] =
            self.coefficient.field().evaluate((), quadratic, inputs).try_into().ok()?;
        Some([b1 - sqrt(&discriminant)?, b2])
    }

    /// P, Q and P − Q, of order 2^exponent if the curve is supersingular and the hint honest. No coordinate is 0.
    pub fn basis(&self, parameters: &Parameters, exponent: usize) -> Result<[Abscissa; 3], Rejection> {
        let (set, field, rejection) = (parameters.set, &parameters.field, Rejection::Basis(self.role));
        let base = self.coefficient.is_zero().declassify();
        let (first, second) = if base {
            let part = |digits: &str| BigUint::parse_bytes(digits.as_bytes(), 16).expect("hexadecimal");
            set.base_points.map(|[re, im]| [field.pair(part(re), part(im)).expect("Fp²"), field.one()]).into()
        } else {
            let [x, z] = self.hinted_abscissa().ok_or(rejection)?;
            ([x.clone(), z.clone()], [-(&self.coefficient * &z + x), z])
        };
        let multiples =
            self.multiples(&[&first, &second], if base { 1 } else { set.cofactor }, set.torsion - exponent);
        let [p, other] = [0, 2].map(|k| [multiples[k].clone(), multiples[k + 1].clone()]);
        let third = self.difference(&p, &other).ok_or(rejection)?;
        let basis = if base { [p, other, third] } else { [p, third, other] };
        if basis.as_flattened().iter().any(|x| x.is_zero().declassify()) { Err(rejection) } else { Ok(basis) }
    }
}

/// The square root with SQIsign's sign, which is not that of [`Element::sqrt`].
fn sqrt(square: &Element) -> Option<Element> {
    let (field, [re, im]) = (square.field(), <[Element; 2]>::try_from(square.components()).ok()?);
    let quarter = field.characteristic() >> 2u32;
    let norm_root =
        if im.is_zero().declassify() { re.clone() } else { square.norm().pow(&(&quarter + 1u32)) };
    let u = re + norm_root;
    let t = (&u + &u).pow(&quarter);
    let (first, second) = (&u * &t, im * t);
    let real = (&first + &first).square() == &u + &u;
    let root = field.from_components(&if real { [first, second] } else { [second, -first] });
    (root.square() == *square).then_some(root)
}

#[cfg(test)]
mod tests {
    use isogenie::MontgomeryCurve;
    use sqisign_verify::ec::EcCurve;
    use sqisign_verify::ec::basis::ec_curve_to_basis_2f_from_hint;
    use sqisign_verify::{Fp2, FpBackend, P324_3, P500_27, P664_17, PrimePrecomp};

    use super::super::SqiSign;
    use super::super::encoding::element_bytes;
    use super::*;

    fn compare<L: FpBackend + PrimePrecomp>(name: &str) {
        let scheme = SqiSign::new(name).unwrap();
        let (parameters, field) = (&scheme.0, &scheme.0.field);
        let base = HintedCurve::new("base", field.zero(), 0).unwrap();
        let [kernel, ..] = base.basis(parameters, parameters.set.security).unwrap();
        let codomain = parameters.challenge.walk(base.curve.edwards(), &kernel, &[]).unwrap().swap_remove(0);
        let a = MontgomeryCurve::from_edwards(codomain).unwrap().coefficient();
        let searching = HintedCurve::new("searching", a.clone(), a.is_square_vartime().into()).unwrap();
        for hinted in [base, searching] {
            let (exponent, a) = (parameters.set.steps + 2, element_bytes(parameters, &hinted.coefficient));
            let mut curve = EcCurve::<L>::from_a(&Fp2::decode(&a).unwrap()).unwrap();
            let peer = ec_curve_to_basis_2f_from_hint(&mut curve, exponent as u32, hinted.hint).unwrap();
            for ([x, z], theirs) in
                hinted.basis(parameters, exponent).unwrap().iter().zip([peer.p, peer.q, peer.pmq])
            {
                let ours = Fp2::<L>::decode(&element_bytes(parameters, &(x * z.invert()))).unwrap();
                assert_eq!(ours.mul(&theirs.z).encode(), theirs.x.encode(), "{name}, {} curve", hinted.role);
            }
        }
    }

    /// Honest signers almost never use A = 0 or the hints that search.
    #[test]
    fn rare_bases_are_those_of_sqisign_rs() {
        compare::<P324_3>("sqisign3-1");
        compare::<P500_27>("sqisign3-3");
        compare::<P664_17>("sqisign3-5");
    }
}
