#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let escaped = text.replace(char::is_control, " ").replace('\\', r"\\").replace('"', r#"\""#);
    let message = format!(r#"[{{"type": "message", "user": "U1", "ts": "1700000000.000100", "text": "{escaped}"}}]"#);
    wherefore_fuzz::read("slack/general/2023-11-14.json", message.as_bytes());
    wherefore_fuzz::read("slack/general/2023-11-14.json", text.as_bytes());
});
