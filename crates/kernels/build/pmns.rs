//! Straight-line PMNS kernels for n coefficients of two to four words, when e > 0 and 2^64 divides γ/e.
//! `src/pmns/kernels.rs` says what each computes.
//!
//! Arguments: `rdi` the result, `rsi` and `rdx` the operands, `rcx` the context. `rax` and `rbx` take the
//! halves of each word product, `rbp` is zero, and `r8` to `r15` hold one wide coefficient.
//!
//! A coefficient has ω = 64w bits. Sums are taken modulo 2^ω or 2^(2ω), and the layout proves that each result is in
//! range.

#[path = "../src/pmns/context.rs"]
#[allow(dead_code)]
mod context;

use crate::assembly::{Assembly, emit};

const KERNEL: &str = "(_: *mut u64, _: *const u64, _: *const u64, _: *const u64)";
const COMPLEX: &str = "(_: *mut u64, _: *mut u64, _: *const u64, _: *const u64)";
const SUM: [&str; 8] = ["r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"];
const ADD: [&str; 2] = ["add", "adc"];
const SUB: [&str; 2] = ["sub", "sbb"];

/// Words in memory: a base register and an index.
#[derive(Clone, Copy, PartialEq)]
struct Place(&'static str, usize);

impl Place {
    fn skip(self, words: usize) -> Place {
        Place(self.0, self.1 + words)
    }

    fn word(self, index: usize) -> String {
        crate::assembly::word(self.0, self.1 + index)
    }
}

/// A value in memory, with the instructions that take it into a sum.
type Summand = ([&'static str; 2], Place);
/// A sum whose first value is added.
type Combination = [Summand];

/// One wide coefficient: `out = Σ x·y` over `terms`, plus the `summands`.
#[derive(Clone)]
struct Row {
    out: Place,
    terms: Vec<(Place, Place)>,
    /// Whether the x are in two's complement.
    signed: bool,
    summands: Vec<Summand>,
}

impl Row {
    fn new(out: Place, signed: bool) -> Row {
        Row { out, terms: vec![], signed, summands: vec![] }
    }
}

/// One kernel being written.
struct Writer {
    code: Assembly,
    n: usize,
    w: usize,
    at: context::Offsets,
    locals: usize,
    deferred: Vec<(Place, Vec<Summand>)>,
}

impl Writer {
    fn local(&mut self, words: usize) -> Place {
        self.locals += words;
        Place("rsp", self.locals - words)
    }

    fn chain(&mut self, [first, rest]: [&str; 2], value: &[&str], source: Place) {
        for (j, limb) in value.iter().enumerate() {
            emit!(self.code, "{} {limb}, {}", if j == 0 { first } else { rest }, source.word(j));
        }
    }

    fn store(&mut self, value: &[&str], target: Place) {
        value.iter().enumerate().for_each(|(j, limb)| emit!(self.code, "mov {}, {limb}", target.word(j)));
    }

    /// A new local that holds `value`.
    fn spill(&mut self, value: &[&str]) -> Place {
        let place = self.local(value.len());
        self.store(value, place);
        place
    }

    /// A new local for a combination, which [`Self::compute`] fills in when it is needed.
    fn combined(&mut self, terms: &Combination) -> Place {
        let place = self.local(self.w);
        self.deferred.push((place, terms.to_vec()));
        place
    }

    fn compute(&mut self, place: Place) {
        let Some(index) = self.deferred.iter().position(|deferred| deferred.0 == place) else { return };
        let terms = self.deferred.remove(index).1;
        let value = &SUM[..self.w];
        terms.iter().for_each(|term| self.compute(term.1));
        for (i, (sign, term)) in terms.into_iter().enumerate() {
            self.chain(if i == 0 { ["mov"; 2] } else { sign }, value, term);
        }
        self.store(value, place);
    }

    /// The operands of a row are added up one row early, so that those additions overlap multiplications.
    fn rows(&mut self, rows: &[Row]) {
        let sum = &SUM[..2 * self.w];
        for (i, row) in rows.iter().enumerate() {
            let operands = rows[i..].iter().take(2).flat_map(|row| &row.terms);
            operands.flat_map(|&(x, y)| [x, y]).for_each(|place| self.compute(place));
            self.dot(sum, &row.terms, self.w);
            row.terms.iter().filter(|_| row.signed).for_each(|&(x, y)| self.correct_sign(x, y));
            row.summands.iter().for_each(|&(sign, place)| self.chain(sign, sum, place));
            self.store(sum, row.out);
        }
    }

    /// `value = rdx · source`, cut to the length of `value`; the source has at most `len` words.
    fn scale(&mut self, value: &[&str], source: Place, len: usize) {
        for j in 0..len.min(value.len()) {
            let low = if j == 0 { value[0] } else { "rax" };
            emit!(self.code, "mulx {}, {low}, {}", value.get(j + 1).unwrap_or(&"rbx"), source.word(j));
            if j > 0 {
                emit!(self.code, "{} {}, rax", ADD[usize::from(j > 1)], value[j]);
            }
        }
        if value.len() > len && len > 1 {
            emit!(self.code, "adc {}, 0", value[len]);
        }
    }

    /// `sum = Σ x·y`, where each x has `rows` words and each y has w. It takes one word of every x at a
    /// time. If the y sum to less than 2^ω, no carry leaves the w + 1 words being added to: they start
    /// below Σ y, and gain at most (2^64 − 1)·Σ y. The layout bounds the sum of a row of the product's matrix so.
    fn dot(&mut self, sum: &[&str], terms: &[(Place, Place)], rows: usize) {
        let w = self.w;
        for (row, window) in sum.windows(w + 1).take(rows).enumerate() {
            for (term, &(x, y)) in terms.iter().enumerate() {
                emit!(self.code, "mov rdx, {}", x.word(row));
                if row + term == 0 {
                    self.scale(window, y, w);
                    continue;
                }
                emit!(self.code, "xor ebp, ebp");
                for j in 0..w {
                    let fresh = term == 0 && j + 1 == w;
                    let high = if fresh { window[w] } else { "rbx" };
                    emit!(self.code, "mulx {high}, rax, {}; adcx {}, rax", y.word(j), window[j]);
                    emit!(self.code, "adox {}, {}", window[j + 1], if fresh { "rbp" } else { "rbx" });
                }
                emit!(self.code, "adcx {}, rbp", window[w]);
            }
        }
    }

    /// e times the coefficients 1..n of `source`, with e in `rdx`.
    fn wrapped(&mut self, source: Place) -> Vec<Place> {
        let n = self.n;
        let w = self.w;
        let wrap = |j| {
            self.scale(&SUM[..w], source.skip(j * w), w);
            self.spill(&SUM[..w])
        };
        (1..n).map(wrap).collect()
    }

    /// The product modulo Xⁿ − e is c_i = Σ h_(i+j)·v_j, for v the reverse of a and h = (e·b_1, …, e·b_(n−1),
    /// b_0, …, b_(n−1)).
    fn product(&mut self) {
        let n = self.n;
        let w = self.w;
        let b = Place("rcx", 0);
        emit!(self.code, "mov rax, rdx; mov rdx, {}; mov rcx, rax", Place("rcx", context::E).word(0));
        let mut h = self.wrapped(b);
        h.extend((0..n).map(|j| b.skip(j * w)));
        let v: Vec<_> = (0..n).rev().map(|j| Place("rsi", j * w)).collect();
        let rows = self.hankel(&h, &v, (0..n).map(|i| Row::new(Place("rdi", 2 * w * i), false)).collect());
        self.rows(&rows);
    }

    /// The rows that add each Σ h_(i+j)·v_j to `out`. Cut into s × s blocks H, the matrix takes s(s+1)/2 block
    /// products in place of s²: c_I = (Σ_J H_(I+J))·v_I + Σ_(J>I) P_IJ − Σ_(J<I) P_JI, P_IJ = H_(I+J)·(v_J − v_I).
    fn hankel(&mut self, h: &[Place], v: &[Place], mut out: Vec<Row>) -> Vec<Row> {
        let n = v.len();
        let w = self.w;
        // A product of two words by two costs less than the additions that would save it.
        let Some(blocks) = [2, 3].into_iter().find(|&s| n.is_multiple_of(s) && w * n > 2 * s) else {
            let terms = |i: usize| v.iter().copied().zip(h[i..].iter().copied()).collect();
            return out.into_iter().enumerate().map(|(i, row)| Row { terms: terms(i), ..row }).collect();
        };
        let size = n / blocks;
        let mut rows = Vec::new();
        for (low, high) in (0..blocks).flat_map(|high| (0..high).map(move |low| (low * size, high * size))) {
            let difference = |j| self.combined(&[(ADD, v[high + j]), (SUB, v[low + j])]);
            let differences: Vec<_> = (0..size).map(difference).collect();
            let shared: Vec<_> = (0..size).map(|_| Row::new(self.local(2 * w), true)).collect();
            for (i, row) in shared.iter().enumerate() {
                out[low + i].summands.push((ADD, row.out));
                out[high + i].summands.push((SUB, row.out));
            }
            rows.extend(self.hankel(&h[low + high..], &differences, shared));
        }
        let row_sum = |k| (0..blocks).map(|block| (ADD, h[k + block * size])).collect::<Vec<_>>();
        let sums: Vec<_> = (0..n + size - 1).map(|k| self.combined(&row_sum(k))).collect();
        for (start, out) in (0..n).step_by(size).zip(out.chunks(size)) {
            rows.extend(self.hankel(&sums[start..], &v[start..start + size], out.to_vec()));
        }
        rows
    }

    /// Takes 2^ω·y from the sum if x is negative, and so was read as 2^ω too large.
    fn correct_sign(&mut self, x: Place, y: Place) {
        let w = self.w;
        // `rax` is the sign as a mask, and these registers take y under it. `rbp` is cleared again before its next use.
        let masked = [&["rbx", "rdx", "rbp"][..w - 1], &["rax"]].concat();
        emit!(self.code, "mov rax, {}; sar rax, 63", x.word(w - 1));
        masked[..w - 1].iter().for_each(|limb| emit!(self.code, "mov {limb}, rax"));
        self.chain(["and"; 2], &masked, y);
        (0..w).for_each(|j| emit!(self.code, "{} {}, {}", SUB[j.min(1)], SUM[w + j], masked[j]));
    }

    /// Each pair of coefficients once, with the later one doubled.
    fn square(&mut self) {
        let n = self.n;
        let w = self.w;
        let a = |j| Place("rsi", j * w);
        emit!(self.code, "mov rdx, {}", Place("rcx", context::E).word(0));
        let wrapped = self.wrapped(a(0));
        let doubled: Vec<_> = (1..n).map(|j| self.combined(&[(ADD, a(j)), (ADD, a(j))])).collect();
        let row = |i: usize| {
            let pairs = (0..n).map(|j| (j, (n + i - j) % n)).filter(|(j, l)| j <= l);
            let term = |(j, l)| {
                (if j < l { doubled[l - 1] } else { a(l) }, if j > i { wrapped[j - 1] } else { a(j) })
            };
            Row { terms: pairs.map(term).collect(), ..Row::new(Place("rdi", 2 * w * i), false) }
        };
        self.rows(&(0..n).map(row).collect::<Vec<_>>());
    }

    /// Radix `i` without its low word, which is zero.
    fn radix(&self, i: usize) -> Place {
        Place("rcx", self.at.radices + i * self.w + 1)
    }

    /// Adds coefficient `i` of a combination of wide values to `value`, whose low word counts as zero.
    fn add_combination(&mut self, value: &[&str], c: &Combination, i: usize) {
        let first = c[0].1;
        let skip = 2 * self.w * i;
        emit!(self.code, "mov {}, {}", value[0], first.word(skip));
        self.chain(ADD, &value[1..], first.skip(skip + 1));
        c[1..].iter().for_each(|&(sign, place)| self.chain(sign, value, place.skip(skip)));
    }

    /// A new local with the top quotient of a reduction. The quotients satisfy q_i = c_i + r_i·q_(i+1) modulo 2^ω,
    /// with indices modulo n. As 2^64 divides each radix r, `len` words of q_i need only `len` − 1 of q_(i+1): each
    /// turn of the recurrence gains a word, and the turns are timed to end on i = n − 1.
    fn top_quotient(&mut self, c: &Combination) -> Place {
        let n = self.n;
        let w = self.w;
        let mut next = &SUM[..w];
        let mut q = &SUM[w..2 * w];
        for len in 1..=w {
            let i = (n - 1 + w - len) % n;
            for row in 1..len {
                emit!(self.code, "mov rdx, {}", q[row - 1]);
                if row == 1 {
                    self.scale(&next[1..len], self.radix(i), w - 1);
                } else {
                    let part = [&["rbp"], &q[..len - row - 1]].concat();
                    self.scale(&part, self.radix(i), w - 1);
                    (0..len - row)
                        .for_each(|j| emit!(self.code, "{} {}, {}", ADD[j.min(1)], next[row + j], part[j]));
                }
            }
            self.add_combination(&next[..len], c, i);
            std::mem::swap(&mut q, &mut next);
        }
        self.spill(q)
    }

    /// Montgomery reduction by 2^ω of a combination of wide values. The sum c_i + r_i·q_(i+1) has q_i as its low
    /// half and coefficient i of the result as its high half, so each sum gives the next its quotient.
    fn reduce(&mut self, out: Place, c: &Combination) {
        let n = self.n;
        let w = self.w;
        let mut quotient = self.top_quotient(c);
        let sum = &SUM[..2 * w];
        for i in (0..n - 1).rev().chain([n - 1]) {
            self.dot(&sum[1..], &[(self.radix(i), quotient)], w - 1);
            self.add_combination(sum, c, i);
            self.store(&sum[w..], out.skip(i * w));
            if i + 1 < n {
                quotient = self.spill(&sum[..w]);
            }
        }
    }

    /// A sum or difference, normalised in the upper w words of each coefficient's `low` + w: each gives up h radices
    /// and carries h to the next, where h, in `rdx`, is the high half of its top word times the reciprocal.
    fn linear(&mut self, low: usize, sign: [&'static str; 2]) {
        let n = self.n;
        let w = self.w;
        let constants = Place("rcx", 0);
        // rbp is the second operand, and r8 the carry from the coefficient before.
        let value = &SUM[1..=w];
        let multiple = &SUM[w + 1..2 * w];
        emit!(self.code, "mov rbp, rdx");
        for i in 0..n {
            let out = Place("rdi", i * (low + w));
            let a = Place("rsi", i * (low + w));
            let b = Place("rbp", i * (low + w));
            for j in 0..low {
                emit!(
                    self.code,
                    "mov rax, {}; {} rax, {}; mov {}, rax",
                    a.word(j),
                    sign[j.min(1)],
                    b.word(j),
                    out.word(j)
                );
            }
            self.chain(["mov"; 2], value, a.skip(low));
            self.chain([sign[low.min(1)], sign[1]], value, b.skip(low));
            if sign == SUB {
                self.chain(ADD, value, constants.skip(self.at.borrow + i * w));
            }
            emit!(
                self.code,
                "mov rdx, {}; mulx rdx, rax, {}",
                value[w - 1],
                constants.word(self.at.reciprocals + i)
            );
            // The radix's low word is zero, so one chain adds the carry and subtracts the multiple.
            self.scale(multiple, constants.skip(self.at.negated_radices + i * w + 1), w - 1);
            if i > 0 {
                emit!(self.code, "add {}, r8", value[0]);
            }
            (1..w).for_each(|j| {
                emit!(self.code, "{} {}, {}", ADD[usize::from(i > 0 || j > 1)], value[j], multiple[j - 1])
            });
            emit!(self.code, "mov r8, rdx");
            self.store(value, out.skip(low));
        }
        // The last carry comes back to the first coefficient, as γⁿ/e ≡ 1.
        self.chain(["mov"; 2], value, Place("rdi", low));
        emit!(self.code, "add {}, r8", value[0]);
        value[1..].iter().for_each(|limb| emit!(self.code, "adc {limb}, 0"));
        self.store(value, Place("rdi", low));
    }

    /// Both halves of a product in Fp², from the three wide products at `rdx`. The results are at `rdi` and `rsi`.
    fn reduce_complex(&mut self) {
        let wide = 2 * self.n * self.w;
        let real = Place("rsi", 0);
        let imaginary = real.skip(wide);
        let mixed = imaginary.skip(wide);
        let saved = self.spill(&["rsi"]);
        emit!(self.code, "mov rsi, rdx");
        self.reduce(
            Place("rdi", 0),
            &[(ADD, Place("rcx", self.at.complex_offset)), (ADD, real), (SUB, imaginary)],
        );
        emit!(self.code, "mov rdi, {}", saved.word(0));
        self.reduce(Place("rdi", 0), &[(ADD, mixed), (SUB, real), (SUB, imaginary)]);
    }
}

/// The kernels of every shape, and the function that picks a shape's table.
pub fn kernels() -> String {
    type Body = fn(&mut Writer);
    let bodies: [(&str, &str, Body); 8] = [
        ("WIDE_MUL", KERNEL, Writer::product),
        ("WIDE_SQUARE", KERNEL, Writer::square),
        ("REDUCE", KERNEL, |writer| writer.reduce(Place("rdi", 0), &[(ADD, Place("rsi", 0))])),
        ("ADD", KERNEL, |writer| writer.linear(0, ADD)),
        ("SUB", KERNEL, |writer| writer.linear(0, SUB)),
        ("WIDE_ADD", KERNEL, |writer| writer.linear(writer.w, ADD)),
        ("WIDE_SUB", KERNEL, |writer| writer.linear(writer.w, SUB)),
        ("REDUCE_COMPLEX", COMPLEX, Writer::reduce_complex),
    ];
    let mut source = String::new();
    let mut arms = String::new();
    for (n, w) in (2..=4).flat_map(|w| (2..=6.min(16 / w)).map(move |n| (n, w))) {
        let mut constants = format!("type Shape = Shape<{n}, {w}>;\n");
        for (constant, signature, body) in bodies {
            let mut writer = Writer {
                code: Assembly::default(),
                n,
                w,
                at: context::offsets(n, w),
                locals: 0,
                deferred: vec![],
            };
            body(&mut writer);
            let name = format!("{}_{n}x{w}", constant.to_lowercase());
            source += &writer.code.function(&name, signature, 8 * writer.locals);
            let kind = if signature == KERNEL { "Kernel" } else { "ReduceComplex" };
            constants += &format!("const {constant}: {kind} = {name};\n");
        }
        source += &format!("impl Parts for Adx<{n}, {w}> {{\n{constants}}}\n");
        arms += &format!("({n}, {w}) => Some(table::<Adx<{n}, {w}>>()),\n");
    }
    source
        + &format!(
            "fn generated(n: usize, w: usize) -> Option<Table> {{ match (n, w) {{\n{arms}_ => None }} }}\n"
        )
}
