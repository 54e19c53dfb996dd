//! Key files, as users really save them.

use std::fs;

use isogenie_protocols::ctidh::Ctidh;
use isogenie_protocols::key_file::{Error, read_bytes, read_private_key, read_public_key, write_private_key};

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// In each encoding, with a byte order mark and without.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let encode = |text: String| {
        [
            text.bytes().collect(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
            text.chars().map(u32::from).flat_map(u32::to_be_bytes).collect(),
        ]
    };
    [text.into(), format!("\u{feff}{text}")].map(encode).concat()
}

#[test]
fn every_spelling_gives_the_same_key() {
    let key = Ctidh::new("ctidh-512").unwrap().generate().unwrap();
    let digits = hexadecimal(key.as_bytes());
    let (first, second) = digits.split_at(63);
    for text in [
        format!("ctidh-512 private key v1\n{digits}\n"),
        format!("\r\n CTIDH-512\tPrivate\u{a0}Key\r\n0x{first}\r\n{second}").to_uppercase(),
        digits.clone(),
    ] {
        for contents in encodings(&text).iter().map(Vec::as_slice).chain([key.as_bytes()]) {
            assert_eq!(
                read_private_key(contents, None, None).unwrap().as_bytes(),
                key.as_bytes(),
                "{text:?}"
            );
        }
    }
}

#[test]
fn raw_bytes_that_start_like_text_stay_raw() {
    for start in
        [&[0xff, 0xfe][..], &[0xfe, 0xff], &[0xef, 0xbb, 0xbf], &[0, 0, 0xfe, 0xff], b"0x", &[9, 0], &[]]
    {
        let mut contents = start.to_vec();
        contents.resize(74, 0);
        assert_eq!(*read_bytes("key", &contents).unwrap(), contents);
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let digits = "00".repeat(74);
    let read = |text: String, name| read_private_key(text.as_bytes(), name, None).unwrap_err().to_string();
    assert!(read(format!("ctidh-512 private key v2\n{digits}"), None).contains("format v2"));
    assert!(read(format!("CTIDH-511 private key\n{digits}"), Some("ctidh-512")).contains("is for ctidh-511"));
    assert!(read(format!("ctidh-513 private key\n{digits}"), None).contains("unknown parameter set"));
    assert!(read(format!("{digits}0"), None).contains("pairs of hexadecimal digits"));
    assert!(read(format!("{digits}+1"), None).contains("pairs of hexadecimal digits"));
    assert!(read(String::new(), None).contains("takes 74 bytes, not 0"));
    let scheme = Ctidh::new("ctidh-512").unwrap();
    assert!(matches!(read_public_key(b"ctidh-512 private key v1\n00", &scheme), Err(Error::NotPublic)));
}

#[test]
fn a_file_is_written_once_and_leaves_nothing_else() {
    let folder =
        std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("keys-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    let path = folder.join("alice.key");
    let scheme = Ctidh::new("ctidh-511").unwrap();
    let key = scheme.generate().unwrap();
    write_private_key(&path, &key).unwrap();
    assert!(matches!(write_private_key(&path, &scheme.generate().unwrap()), Err(Error::Exists(_))));
    assert!(matches!(write_private_key(folder.join("missing/key"), &key), Err(Error::Create { .. })));

    let expected = format!("ctidh-511 private key v1\n{}\n", hexadecimal(key.as_bytes()));
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(&fs::metadata(&path).unwrap().permissions()) & 0o777,
        0o600
    );
    fs::remove_dir_all(folder).unwrap();
}
