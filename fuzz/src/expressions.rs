//! Any text is refused or has a value within the limit, which other spellings of it have too.

#![no_main]

use isogenie::plan::expression::{Error, MAX_BITS, parse};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let value = match parse(&text) {
        Ok(value) => value,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    assert!(value.bits() <= MAX_BITS);
    for spelling in [
        format!("{value:#x}"),
        format!("-(0 - ({text}))\r\n"),
        text.replace('^', "**"),
        text.replace("**", "^").replace('*', " \u{b7} ").replace('+', " + "),
        text.to_ascii_uppercase(),
    ] {
        match parse(&spelling) {
            Err(Error::TooLong | Error::TooDeep) => {}
            other => assert_eq!(other.as_ref(), Ok(&value), "{spelling}"),
        }
    }
});
