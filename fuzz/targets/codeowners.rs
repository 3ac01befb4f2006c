#![no_main]

use wherefore_schema::rules::Rules;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for path in [".github/CODEOWNERS", ".gitlab/CODEOWNERS", "app/OWNERS"] {
        for rules in wherefore_fuzz::read(path, bytes).iter().filter_map(|claim| Rules::unpack(claim.text())) {
            rules.winners("docs/a b/ü.md");
            rules.winners("");
        }
    }
});
