//! What only the Rust interface of the broken SIDH and SIKE can get wrong. The Python tests check the bytes
//! against the specification.

use isogenie::{Backend, Field};
use isogenie_protocols::insecure::Error;
use isogenie_protocols::insecure::sidh::Party::{Alice, Bob};
use isogenie_protocols::insecure::sidh::Sidh;
use isogenie_protocols::insecure::sike::Sike;

#[test]
fn a_round_trip_on_each_pmns_basis_and_a_small_stack() {
    let work = || {
        let reference = Sike::with_backend("SIKEp503", Backend::Portable).unwrap();
        let (public, private) = reference.keygen(Some(&[0xa5; 56])).unwrap();
        for coefficients in [10, 3] {
            let field = Field::builder("SIKEp503").quadratic().pmns_coefficients(coefficients);
            let sike = Sike::from(Sidh::with_field(&field.build().unwrap()).unwrap());
            assert_eq!(sike.keygen(Some(&[0xa5; 56])).unwrap(), (public.clone(), private.clone()));
            let (ciphertext, secret) = sike.encapsulate(&public, Some(&[7; 24])).unwrap();
            assert_eq!(reference.decapsulate(&private, &ciphertext).unwrap(), secret);
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_key_serves_only_its_set_and_the_other_party() {
    let [small, large] = ["SIKEp434", "SIKEp503"].map(|name| Sidh::new(name).unwrap());
    let (own, secret) = small.keygen(Alice, None).unwrap();
    for key in [own.clone(), large.keygen(Bob, None).unwrap().0] {
        assert_eq!(small.exchange(Alice, &secret, &key), Err(Error::WrongKey(Alice)));
    }
    assert_eq!(small.public_key(Bob, own.as_bytes()), Err(Error::NotABasis(Bob)));
    assert_eq!(small.public_key(Alice, own.as_bytes()), Ok(own));
}

#[test]
fn only_the_sets_own_fields_are_taken() {
    let builder = Field::builder("SIKEp434");
    for builder in [builder.clone(), builder.nonresidue(-4), Field::builder(431).quadratic()] {
        assert!(matches!(Sidh::with_field(&builder.build().unwrap()), Err(Error::UnknownSet(_))));
    }
}

#[test]
fn the_ladder_of_the_first_keys_and_the_table_of_later_ones_agree() {
    let sidh = Sidh::new("SIKEp434").unwrap();
    for party in [Alice, Bob] {
        let (first, secret) = sidh.keygen(party, None).unwrap();
        for _ in 0..2 {
            assert_eq!(sidh.keygen(party, Some(&secret)).unwrap().0, first);
        }
    }
}
