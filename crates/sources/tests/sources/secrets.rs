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

#[test]
fn no_part_of_a_secret_is_kept_wherever_a_text_is_cut() {
    let token = format!("ghp_{}", "Zq7".repeat(12));
    for secret in
        [token.as_str(), "postgres://app:Zq7!Zq7$Zq7@db", "password: Zq7Zq7Zq7", "Bearer Zq7Zq7Zq7Zq7Zq7Zq7Zq7"]
    {
        for length in (0..420).step_by(5) {
            let filler = "a bc ".repeat(length / 5);
            let said = format!("{filler}{secret} {filler}see ENG-2");
            let catalogue = "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  name: a\n  tags: [b] # ";
            for (path, text) in [
                ("notes.md", format!("# Notes\n\n## {said}\n\nIt leaked.\n\nOwner: Ada Obi, {said}")),
                ("jira.csv", format!("Issue key,Summary,Description\nENG-1,{said},{said}")),
                ("decisions.csv", format!("decision,status,rationale\n{said},accepted,{said}")),
                ("catalog-info.yaml", format!("{catalogue}{said}")),
                ("CODEOWNERS", format!("* @ada # {said}")),
            ] {
                let reading = read(path, text);
                let kept = format!("{:?} {:?}", reading.claims, reading.problems).to_lowercase();
                assert!(!reading.claims.is_empty() && !kept.contains("zq7"), "{path}: {kept}");
            }
        }
    }
}

#[test]
fn a_key_with_a_blank_line_is_not_split_into_passages() {
    let lines = format!("{}\n", "Zq7".repeat(21)).repeat(12);
    let key = format!(
        "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n{lines}\n{lines}-----END RSA PRIVATE KEY-----"
    );
    let said = format!("Rotate this.\n\n{key}\n\nIt leaked.");
    for (path, text) in [
        ("notes.md", format!("# Notes\n\n{said}")),
        ("jira.csv", format!("Issue key,Summary,Description\nENG-1,Key,\"{said}\"")),
    ] {
        let claims = format!("{:?}", read(path, text).claims);
        assert!(claims.contains("It leaked") && !claims.contains("Zq7"), "{path}: {claims}");
    }
}
