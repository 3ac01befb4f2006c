#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    wherefore_fuzz::read("people.csv", bytes);
    wherefore_fuzz::read("app/catalog-info.yaml", bytes);
});
