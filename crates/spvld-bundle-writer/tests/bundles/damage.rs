//! What a bundle promises for damaged bytes.

use spvld_bundle::{Bundle, Error};

use crate::bundle_of;
use crate::modules::{arbitrary, variant};
use crate::parts::{Parts, exercise};

fn sample() -> Vec<u8> {
    bundle_of(&[variant(0, 0, 30), variant(0, 1, 30), arbitrary(1), arbitrary(2)])
}

#[test]
fn every_cut_is_an_error() {
    let file = sample();
    for length in 0..file.len() {
        assert_eq!(Bundle::open(&file[..length]).err(), Some(Error::Cut), "{length}");
    }
    assert_eq!(Bundle::open([file, vec![0]].concat()).err(), Some(Error::Damaged));
}

#[test]
fn every_changed_bit_is_an_error() {
    let file = sample();
    for bit in 0..8 * file.len() {
        let mut changed = file.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        if let Ok(bundle) = Bundle::open(changed) {
            assert!(bundle.modules().all(|module| module.to_vec() == Err(Error::Damaged)), "{bit}");
        }
    }
}

#[test]
fn a_later_version_is_named() {
    let mut file = sample();
    file[8] = 2;
    assert_eq!(Bundle::open(file).err(), Some(Error::UnknownVersion));
}

#[test]
fn a_sealed_bundle_cannot_hold_a_name_that_leads_out() {
    let parts = Parts::of(&sample()).unwrap();
    let with_first_name = |name: &[u8; 9]| {
        let mut parts = parts.clone();
        let at = parts.index.len() - 4 * "00000.spv\0".len();
        parts.index[at..][..9].copy_from_slice(name);
        Bundle::open(parts.seal()).err()
    };
    assert_eq!(with_first_name(b"..a/b.spv"), None);
    for name in [b"../ab.spv", b"/abcd.spv", b"..\\ab.spv", b"0/../.spv", b"00001.spv"] {
        assert_eq!(with_first_name(name), Some(Error::Damaged));
    }
}

#[test]
fn changes_behind_the_checksums_never_panic() {
    let (parts, mut rng) = (Parts::of(&sample()).unwrap(), fastrand::Rng::with_seed(1));
    assert!(exercise(&parts.seal()));
    let mut sound = 0;
    for _ in 0..3000 {
        let mut parts = parts.clone();
        let bytes = parts.pick(rng.usize(..));
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len());
            bytes[at] = rng.u8(..);
        }
        sound += usize::from(exercise(&parts.seal()));
    }
    assert!((1..3000).contains(&sound), "{sound}");
}
