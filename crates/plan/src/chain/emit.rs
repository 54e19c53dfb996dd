//! Chains as source code and data.

use std::str::FromStr;

use super::error::Error;
use super::format::Format;
use super::program::{AdditionChain, PowerStep};

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| Error::UnknownFormat(text.into()))
    }
}

impl AdditionChain {
    /// The chain as text, which ends with a newline.
    pub fn emit(&self, format: Format) -> Result<String, Error> {
        let lines = match format {
            Format::Json => vec![self.json()],
            Format::C => self.c(),
            Format::Rust => self.rust(),
            Format::Python => self.python(),
            Format::Addchain => self.addchain()?,
        };
        Ok(lines.join("\n") + "\n")
    }

    /// The steps, with consecutive squarings of one value folded into their first and their number.
    fn folded(&self) -> impl Iterator<Item = (PowerStep, usize)> {
        let continues = |first: &PowerStep, next: &PowerStep| matches!(*first, PowerStep::Sqr { dst, .. } if *next == PowerStep::Sqr { dst, a: dst });
        self.steps().chunk_by(continues).map(|chunk| (chunk[0], chunk.len()))
    }

    fn summary(&self) -> String {
        format!("x^{:#x}: {self}.", self.exponent())
    }

    fn json(&self) -> String {
        let step = |step: &PowerStep| match step {
            PowerStep::Sqr { dst, a } => format!(r#"["sqr", {dst}, {a}]"#),
            PowerStep::Mul { dst, a, b } => format!(r#"["mul", {dst}, {a}, {b}]"#),
            PowerStep::Inv { dst, a } => format!(r#"["inv", {dst}, {a}]"#),
        };
        format!(
            r#"{{"exponent": "{:#x}", "M": {}, "S": {}, "I": {}, "registers": {}, "program": [{}]}}"#,
            self.exponent(),
            self.multiplications(),
            self.squarings(),
            self.inversions(),
            self.registers(),
            self.steps().iter().map(step).collect::<Vec<_>>().join(", "),
        )
    }

    fn c(&self) -> Vec<String> {
        let mut lines = vec![
            format!("/* {}", self.summary()),
            " * fp_mul(r, a, b), fp_sqr(r, a) and fp_inv(r, a) take pointers to fp; r may equal a or b. */"
                .into(),
            "void fp_pow_chain(fp *result, const fp *x) {".into(),
            format!("    fp r[{}];", self.registers()),
            "    r[0] = *x;".into(),
        ];
        for (step, count) in self.folded() {
            match step {
                PowerStep::Sqr { dst, a } => {
                    let first = dst != a || count == 1;
                    lines.extend(first.then(|| format!("    fp_sqr(&r[{dst}], &r[{a}]);")));
                    let rest = count - usize::from(first);
                    let repeat =
                        format!("    for (int i = 0; i < {rest}; i++) fp_sqr(&r[{dst}], &r[{dst}]);");
                    lines.extend((rest > 0).then_some(repeat));
                }
                PowerStep::Mul { dst, a, b } => {
                    lines.push(format!("    fp_mul(&r[{dst}], &r[{a}], &r[{b}]);"))
                }
                PowerStep::Inv { dst, a } => lines.push(format!("    fp_inv(&r[{dst}], &r[{a}]);")),
            }
        }
        lines.extend([format!("    *result = r[{}];", self.result()), "}".into()]);
        lines
    }

    fn rust(&self) -> Vec<String> {
        let unused = |count| if count == 0 { "_" } else { "" };
        let mut lines = vec![
            format!("/// {}", self.summary()),
            format!(
                "pub fn pow_chain<T>(r0: T, {}mul: impl Fn(&T, &T) -> T, {}sqr: impl Fn(&T) -> T{}) -> T {{",
                unused(self.multiplications()),
                unused(self.squarings()),
                if self.inversions() > 0 { ", inv: impl Fn(&T) -> T" } else { "" },
            ),
        ];
        lines.extend(self.folded().map(|(step, count)| match step {
            PowerStep::Sqr { dst, a } if count == 1 => format!("    let r{dst} = sqr(&r{a});"),
            PowerStep::Sqr { dst, a } => {
                format!("    let r{dst} = (1..{count}).fold(sqr(&r{a}), |y, _| sqr(&y));")
            }
            PowerStep::Mul { dst, a, b } => format!("    let r{dst} = mul(&r{a}, &r{b});"),
            PowerStep::Inv { dst, a } => format!("    let r{dst} = inv(&r{a});"),
        }));
        lines.extend([format!("    r{}", self.result()), "}".into()]);
        lines
    }

    fn python(&self) -> Vec<String> {
        let mut lines = vec![
            "def pow_chain(r0):".into(),
            format!(r#"    """{}""""#, self.summary()),
            "\n    def sqr(y, times):\n        for _ in range(times):\n            y = y * y\n        return y\n".into(),
        ];
        lines.extend(self.folded().map(|(step, count)| match step {
            PowerStep::Sqr { dst, a } => format!("    r{dst} = sqr(r{a}, {count})"),
            PowerStep::Mul { dst, a, b } => format!("    r{dst} = r{a} * r{b}"),
            PowerStep::Inv { dst, a } => format!("    r{dst} = r{a} ** -1"),
        }));
        lines.push(format!("    return r{}", self.result()));
        lines
    }

    /// A name is defined only once there, so each line gets its own.
    fn addchain(&self) -> Result<Vec<String>, Error> {
        let mut names = vec!["1".to_string(); self.registers()];
        let mut lines = Vec::new();
        for (step, count) in self.folded() {
            let name = format!("t{}", lines.len() + 1);
            lines.push(match step {
                PowerStep::Sqr { a, .. } if count == 1 => format!("{name} = 2*{}", names[a]),
                PowerStep::Sqr { a, .. } => format!("{name} = {} << {count}", names[a]),
                PowerStep::Mul { a, b, .. } => format!("{name} = {} + {}", names[a], names[b]),
                PowerStep::Inv { .. } => return Err(Error::SubtractionInAddchain),
            });
            names[step.dst()] = name;
        }
        lines.push(format!("return {}", names[self.result()]));
        Ok(lines)
    }
}
