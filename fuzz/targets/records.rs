#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let paths = [
        "docs/adr/0002-queues.md",
        "peps/pep-0008.rst",
        "adr/0003-x.adoc",
        "postmortems/2025-01-02-outage.md",
        "keps/7-x/kep.yaml",
    ];
    wherefore_fuzz::read(paths[bytes.len() % paths.len()], bytes);
});
