use crate::support::read;

#[test]
fn a_secret_in_a_title_or_heading_is_in_no_claim() {
    let title = format!("Rotate ghp_{}", "Zq7".repeat(12));
    let issue = format!(
        r#"[{{"number": 1, "state": "open", "title": "{title}", "body": "It leaked.",
              "html_url": "https://github.com/o/r/issues/1"}}]"#
    );
    for (path, text) in [
        ("notes.md", format!("# {title}\n\nIt leaked.\n\n## {title}\n\nIt leaked twice.")),
        ("jira.csv", format!("Issue key,Summary,Description\nENG-1,{title},It leaked.")),
        ("decisions.csv", format!("id,title,status,rationale\nD-1,{title},accepted,It leaked.")),
        ("issues.json", issue),
    ] {
        let claims = format!("{:?}", read(path, text).claims);
        assert!(claims.contains("It leaked") && !claims.contains("Zq7"), "{claims}");
    }
}
