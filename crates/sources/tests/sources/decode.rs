use std::io::{Cursor, Read};

use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use wherefore_sources::decode;

fn assert_decodes(bytes: &[u8], expected: &str) {
    let mut streamed = String::new();
    decode::stream(Cursor::new(bytes)).unwrap().read_to_string(&mut streamed).unwrap();
    assert!(decode::text(bytes) == expected, "{:.200}", decode::text(bytes));
    assert!(streamed == expected, "{streamed:.200}");
}

#[test]
fn every_way_of_saving_gives_the_same_text() {
    // The longer one has characters across the edges of the stream's blocks.
    for text in ["name,team\r\nSøren Müller,Café\r\n".to_string(), "name\nInés Peña ééx\n".repeat(20_000)] {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        assert_decodes(text.as_bytes(), &text);
        assert_decodes(&[b"\xef\xbb\xbf", text.as_bytes()].concat(), &text);
        assert_decodes(&[b"\xff\xfe", &utf16(u16::to_le_bytes)[..]].concat(), &text);
        assert_decodes(&[b"\xfe\xff", &utf16(u16::to_be_bytes)[..]].concat(), &text);
        assert_decodes(&WINDOWS_1252.encode(&text).0, &text);
    }
}

#[test]
fn other_scripts_are_detected() {
    for (encoding, text) in [
        (WINDOWS_1251, "Команда платежей отвечает за этот сервис"),
        (SHIFT_JIS, "このサービスは決済チームが担当しています"),
        (WINDOWS_1250, "Zespół płatności odpowiada za tę usługę"),
    ] {
        assert_decodes(&encoding.encode(text).0, text);
    }
}

#[test]
fn a_legacy_byte_far_into_a_stream_is_read() {
    let start = "plain\n".repeat(30_000);
    assert_decodes(&[start.as_bytes(), b"J\xe4ger"].concat(), &format!("{start}Jäger"));
}

#[test]
fn an_empty_export_is_reported_and_ends_nothing() {
    for path in ["people.csv", "rota.tsv", "services.xlsx", "slack/users.json"] {
        let reading = crate::support::read(path, "");
        assert!(reading.unreadable && reading.problems[0].cause.contains("empty"), "{path}");
    }
    assert!(crate::support::read("notes.md", "").problems.is_empty());
}
