use wherefore_schema::limits::Limits;
use wherefore_sources::yaml::{Parsed, parse};

fn parsed(text: &str) -> Parsed<'_> {
    parse(text, &Limits::default())
}

#[test]
fn scalars_are_the_text_as_written() {
    let parsed = parsed("date: 2021-02-03\nversion: 2.20\nname: no\nempty:\nmode: 0755\n");
    let values: Vec<_> = parsed.documents[0].entries().iter().map(|e| (e.value.line, e.value.text())).collect();
    assert_eq!(values, [(1, Some("2021-02-03")), (2, Some("2.20")), (3, Some("no")), (4, None), (5, Some("0755"))]);
}

#[test]
fn a_broken_document_costs_only_itself() {
    let parsed = parsed("%YAML 1.2\n---\na: 1\n---\nb: [\n---\n---\r\nc: 3\r\n---\n");
    let keys: Vec<_> = parsed.documents.iter().flat_map(|d| d.entries()).map(|e| (&*e.key, e.line)).collect();
    assert_eq!(keys, [("a", 3), ("c", 8)]);
    assert_eq!(parsed.errors.iter().map(|error| error.line).collect::<Vec<_>>(), [5]);
}

#[test]
fn own_keys_win_over_merged_ones() {
    let parsed = parsed("x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz:\n  a: 3\n  <<: [*x, *y]\n");
    let value = |key| parsed.documents[0].at(&["z", key]).map(|node| (node.text().unwrap(), node.line));
    assert_eq!(["a", "b", "c"].map(value), [Some(("3", 4)), Some(("1", 1)), Some(("2", 2))]);
}

#[test]
fn json_keeps_its_lines() {
    let json = parsed("{\n\t\"a\": [1.50, null],\n\t// why\n\t\"b\": \"\\ud83c\\udf89\",\n}");
    let document = &json.documents[0];
    assert_eq!(document.get("a").unwrap().items()[0].text(), Some("1.50"));
    assert_eq!(document.get("b").map(|node| (node.line, node.text())), Some((4, Some("🎉"))));
    assert!(parsed("{\n\"a\": [1,\n").errors[0].cause.contains("not valid JSON"));
}

#[test]
fn limits_name_their_settings() {
    let mut bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n".to_string();
    let mut chain = "a0: &a0 [x]\n".to_string();
    for level in 1..200 {
        bomb += &format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(10));
        chain += &format!("a{level}: &a{level} [*a{}]\n", level - 1);
    }
    let cases = [
        (bomb, "limits.alias_nodes"),
        (chain, "limits.nesting"),
        ("[".repeat(100_000), "limits.nesting"),
        (format!("a: {}", "[".repeat(100_000)), "limits.nesting"),
        ("- ".repeat(10_000), "limits.nesting"),
    ];
    for (text, setting) in cases {
        let errors = parsed(&text).errors;
        assert!(errors[0].over_limit && errors[0].cause.contains(setting), "{errors:?}");
    }
}

#[test]
fn an_error_points_out_a_no_break_space() {
    let errors = parsed("a: 1\n---\nb:\u{a0}2\nc: 3\n").errors;
    assert!(errors[0].cause.contains("line 3 has a no-break space"), "{errors:?}");
}

#[test]
fn what_libyaml_accepts_is_read() {
    for text in [
        "run:\n  args: [\n    one,\n  ]\nlast: x",
        "env: {\n  A: b\n}\nlast: x",
        "note: \"two\nlines\"\nlast: x",
        "needs: [component:a, https://b.example/c]\nlast: x",
        "ports: !reset []\nnote: \"a\u{2028}b\"\nlast: x",
        "last: |\n  x",
    ] {
        let parsed = parsed(text);
        let last = parsed.documents.first().and_then(|document| document.entry("last"));
        let line = text.lines().position(|line| line.starts_with("last")).unwrap() as u32 + 1;
        assert_eq!(last.map(|last| (last.line, last.value.text())), Some((line, Some("x"))), "{:?}", parsed.errors);
    }
}

#[test]
fn what_the_parser_fails_on_is_an_error_with_its_line() {
    for (text, line) in [("a: [!tag, b]", 1), ("a: 1\nb: \u{1b}[0m", 2), ("a: 1\nb: *gone", 2), ("a: \"b\\", 1)] {
        assert_eq!(parsed(text).errors[0].line, line, "{text}");
    }
}
