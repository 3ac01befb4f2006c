//! Each default limit, under a cap on memory and processor time that its input would break if it were read.

use std::{
    fs::{self, File},
    io::{Cursor, Write},
};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::sealed::{Ran, Sealed};

fn capped(sealed: &Sealed, args: &[&str], input: &str) -> Ran {
    sealed.in_shell("ulimit -d 400000 && ulimit -t 30 && exec \"$0\" \"$@\"", args, input)
}

fn zip(name: &str, method: CompressionMethod, content: &[u8], times: usize) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
    (0..times).for_each(|_| zip.write_all(content).unwrap());
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_file_past_a_limit_is_refused_by_name_and_the_rest_is_synced() {
    let sealed = Sealed::new("=== .\n--- fine.md\n# Fine");
    let write = |name: &str, content: &[u8]| fs::write(sealed.path(name), content).unwrap();
    let sparse = |name: &str, start: String, size: u64| {
        write(name, start.as_bytes());
        File::options().write(true).open(sealed.path(name)).unwrap().set_len(size).unwrap();
    };
    let entity = "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {name: a}\n";
    sparse("long.md", "# Long\n".into(), 1 << 30);
    sparse("long.yaml", entity.into(), 1 << 30);
    sparse("long.csv", format!("Name,Email,Team\n{}", "Ada Obi,ada@example.com,Atlas\n".repeat(9_000)), 3 << 30);
    let issue = r#"{"key": "ENG-1", "self": "https://example.com/rest/api/2/issue/1", "fields": {"summary": "s""#;
    sparse("long.json", format!("[{}", format!("{issue}}}}},").repeat(2_000)), 3 << 30);
    write("deep.yaml", format!("{entity}spec: {}1{}", "{a: ".repeat(200), "}".repeat(200)).as_bytes());
    write("deep.json", format!("[{issue}, \"a\": {}", "[".repeat(1_000_000)).as_bytes());
    let xml = format!("<w:document>{}", "<w:p>".repeat(100_000));
    write("deep.docx", &zip("word/document.xml", CompressionMethod::Stored, xml.as_bytes(), 1));
    let laughs: String =
        (1..12).map(|n| format!("l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 9].join(", "))).collect();
    write("laughs.yaml", format!("{entity}l0: &l0 ha\n{laughs}").as_bytes());
    write("bomb.zip", &zip("zeros.csv", CompressionMethod::Deflated, &[b'0'; 1 << 20], 128));
    write(
        "nested.zip",
        &(0..5).fold(b"# Inner".to_vec(), |inner, _| zip("inner.zip", CompressionMethod::Stored, &inner, 1)),
    );

    let report = capped(&sealed, &["sync", ".", "--json"], "").exits(0).json();
    let problems = report["sources"][0]["problems"].as_array().unwrap();
    for (file, limit) in [
        ("long.md", "document_bytes"),
        ("long.yaml", "document_bytes"),
        ("long.csv", "export_bytes"),
        ("long.json", "export_bytes"),
        ("deep.yaml", "nesting"),
        ("deep.json", "nesting"),
        ("deep.docx", "nesting"),
        ("laughs.yaml", "alias_nodes"),
        ("bomb.zip", "archive_ratio"),
        ("nested.zip", "archive_levels"),
    ] {
        let names_it = |problem: &serde_json::Value| {
            problem["path"].as_str().unwrap().starts_with(file)
                && problem["cause"].as_str().unwrap().contains(&format!("limits.{limit}"))
        };
        assert!(problems.iter().any(names_it), "{file} is not refused by {limit}: {problems:#?}");
    }
    assert_eq!(report["sources"][0]["counts"]["document"], 1);
}

/// An archive at these two defaults is too large to write in a test, so they are lowered.
#[test]
fn an_archive_of_too_many_bytes_or_entries_is_refused() {
    let sealed = Sealed::new("");
    let inner = zip("a.md", CompressionMethod::Stored, b"# A page\n", 1_000);
    fs::write(sealed.path("wiki.zip"), zip("inner.zip", CompressionMethod::Stored, &inner, 1)).unwrap();
    for limit in ["archive_bytes", "archive_entries"] {
        fs::write(sealed.path("wherefore.toml"), format!("[limits]\n{limit} = 1")).unwrap();
        capped(&sealed, &["sync", "wiki.zip", "--strict"], "").exits(1).prints(&format!("limits.{limit}"));
    }
}

#[test]
fn an_enormous_question_is_refused() {
    let line = serde_json::json!({"question": "who owns ledger and ".repeat(500_000)}).to_string();
    let answer = capped(&Sealed::synced(crate::sealed::LEDGER), &["ask", "--batch", "-"], &line).exits(0).json();
    assert_eq!(answer["status"], "not_understood");
    assert!(answer["text"].as_str().unwrap().contains("limits.question_chars"));
}
