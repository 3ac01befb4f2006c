use crate::sealed::{LEDGER, Sealed};

#[test]
fn an_answer_comes_first_then_its_path_then_its_sources() {
    let out = Sealed::synced(LEDGER).run(&["tool", "owners", "subject=ledger"]).exits(0).out;
    let places = [
        "borealis",
        "\nPath\n  ledger ←owns─ borealis",
        "[1] platform: ledger/catalog-info.yaml:5",
        "“owner: borealis”",
    ];
    let places = places.map(|text| out.find(text).unwrap_or_else(|| panic!("no {text:?} in {out}")));
    assert!(places.is_sorted() && !out.contains('\x1b'), "{out}");
}

#[test]
fn control_characters_from_sources_never_reach_the_terminal() {
    let sealed =
        Sealed::synced("=== docs\n--- trap.md\n# Trap \x1b]0;title\x07 \u{9b}2J \u{202e}door\n\nA trap \x1b[2J door.");
    for args in [&["tool", "search", "text=trap"][..], &["tool", "search", "text=trap", "--json"]] {
        let out = crate::sealed::Ran::of(sealed.command(args).env("CLICOLOR_FORCE", "1"), "").exits(0).out;
        assert!(
            out.contains("Trap") && !out.contains(['\x07', '\u{9b}', '\u{202e}']) && !out.contains("\x1b[2J"),
            "{out:?}"
        );
    }
}
