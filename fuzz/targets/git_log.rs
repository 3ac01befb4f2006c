#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let header = b"\x010123456789012345678901234567890123456789\0\01\02\0A\0a@example.com\0Subject\0";
    _ = wherefore_sync::count_commits(bytes);
    _ = wherefore_sync::count_commits(&[&header[..], bytes].concat());
});
