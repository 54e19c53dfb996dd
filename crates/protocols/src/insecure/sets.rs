//! The parameter sets, and the two parties.

/// A named prime, the exponents of Alice's and Bob's degrees, and the bytes of SIKE's messages and secrets.
#[derive(Clone, Copy)]
pub struct Set {
    pub name: &'static str,
    pub exponents: [u32; 2],
    pub message_len: usize,
}

/// With p736 = 2^361·3^236 − 1, Alice leaves out one factor 2, as in its paper.
pub const SETS: [Set; 5] = [
    Set { name: "SIKEp434", exponents: [216, 137], message_len: 16 },
    Set { name: "SIKEp503", exponents: [250, 159], message_len: 24 },
    Set { name: "SIKEp610", exponents: [305, 192], message_len: 24 },
    Set { name: "SIKEp751", exponents: [372, 239], message_len: 32 },
    Set { name: "p736", exponents: [360, 236], message_len: 32 },
];

/// One of the two sides of the exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Party {
    /// Walks an isogeny whose degree is a power of 2.
    Alice,
    /// Walks an isogeny whose degree is a power of 3.
    Bob,
}

impl Party {
    /// The other one.
    pub fn other(self) -> Party {
        if self == Party::Alice { Party::Bob } else { Party::Alice }
    }
}
