//! The parameter sets of highctidh.

/// The primes of a named prime, cut into consecutive batches. In a private key, the absolute values of a
/// batch's exponents sum to at most its bound.
pub struct Set {
    pub name: &'static str,
    pub sizes: &'static [u8],
    pub bounds: &'static [u8],
}

pub static SETS: [Set; 4] = [
    Set {
        name: "ctidh-511",
        sizes: &[2, 3, 4, 4, 5, 5, 5, 5, 5, 7, 7, 8, 7, 6, 1],
        bounds: &[6, 9, 11, 11, 12, 12, 12, 12, 12, 12, 12, 12, 8, 6, 1],
    },
    Set {
        name: "ctidh-512",
        sizes: &[2, 3, 4, 4, 5, 5, 6, 7, 7, 8, 8, 6, 8, 1],
        bounds: &[10, 14, 16, 17, 17, 17, 18, 18, 18, 18, 18, 13, 13, 1],
    },
    Set {
        name: "ctidh-1024",
        sizes: &[2, 3, 5, 4, 6, 6, 6, 6, 6, 7, 7, 7, 6, 7, 7, 5, 6, 5, 10, 3, 10, 5, 1],
        bounds: &[2, 4, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 5, 5, 3, 6, 2, 6, 2, 0],
    },
    Set {
        name: "ctidh-2048",
        sizes: &[9, 10, 8, 8, 7, 10, 12, 11, 10, 15, 10, 9, 8, 6, 10, 13, 10, 9, 12, 13, 10, 10, 10, 1],
        bounds: &[1, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 0, 2, 0],
    },
];
