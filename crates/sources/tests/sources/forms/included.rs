//! Files that take part of what they say from other files, or give way to them.

use wherefore_schema::{Relation, Time, rules::Rules};

use super::Cases;
use crate::support::{Files, Printed, read};

const HEAD: &str = "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  name: ledger\n";

#[test]
fn a_catalogue_entry_may_take_values_from_other_files() {
    let mut cases = Cases::default();
    for spec in [
        "spec: {$yaml: ../shared/spec.yaml}",
        "spec:\n  owner:\n    $json: /shared/owner.json\n  definition: {$text: 'https://example.com/a'}",
    ] {
        let files = Files::default()
            .with("a/c.yaml", format!("{HEAD}{spec}"))
            .with("shared/spec.yaml", "type: service\n\n\n\n\n\n\nowner: atlas")
            .with("shared/owner.json", "\"atlas\"");
        cases.expect(spec, &files.read("a/c.yaml"), "OWNS", &["team:atlas OWNS service:ledger"]);
    }
    cases.finish();
    for path in ["gone.txt", "../owner.txt", ".env"] {
        let files = Files::default()
            .with("c.yaml", format!("{HEAD}spec:\n  owner: {{$text: {path}}}"))
            .with("owner.txt", "atlas")
            .with(".env", "atlas");
        let reading = files.read("c.yaml");
        assert!(
            reading.lines_of("OWNS").is_empty()
                && reading.problem_lines()[0].starts_with("6: `$text` was not followed"),
            "{path}"
        );
    }
}

#[test]
fn an_integration_key_is_neither_stored_nor_quoted() {
    for annotations in [
        "\n    pagerduty.com/integration-key: KEY\n    a.example/sla: gold",
        " {a.example/sla: gold, pagerduty.com/integration-key: KEY}",
    ] {
        let reading = read("c.yaml", format!("{HEAD}  annotations:{}", annotations.replace("KEY", "k3y0f7h3d00r")));
        reading.assert_has(&[r#"service:ledger ATTRIBUTE "gold" name=sla"#]);
        assert!(!format!("{:?}", reading.claims).contains("k3y0f7h3d00r"), "{annotations}");
    }
}

#[test]
fn gerrit_owners_include_files_and_name_single_files() {
    let own = "a@example.com # lead\nfile:../db/OWNERS\nper-file *.sql, schema.h = set noparent\nper-file *.sql=file://db/OWNERS\nper-file BUILD=c@example.com";
    let files = Files::default()
        .with("src/OWNERS", own)
        .with("db/OWNERS", "b@example.com\ninclude /src/OWNERS\nper-file x=d@example.com");
    let reading = files.read("src/OWNERS");
    let rules =
        Rules::unpack(reading.claims.iter().find(|claim| claim.relation == Relation::Rules).unwrap().text()).unwrap();
    let owners = |path: &str| {
        let area = format!("]{}", rules.winners(path)[0].1);
        reading.lines_of("OWNS").iter().filter(|line| line.ends_with(&area)).map(|line| &line[7..8]).collect::<String>()
    };
    assert_eq!(["src/a.c", "src/a.sql", "src/deep/a.sql", "src/BUILD"].map(owners), ["ab", "b", "ab", "cab"]);
    assert!(read("OWNERS", "file://gone/OWNERS").problem_lines()[0].starts_with("1: \"//gone/OWNERS\" is not a file"));
}

#[test]
fn of_two_codeowners_files_the_forge_reads_one() {
    let both = || Files::default().with(".github/CODEOWNERS", "* @acme/hub").with("CODEOWNERS", "* @acme/lab");
    let owners =
        |files: &Files| [".github/CODEOWNERS", "CODEOWNERS"].map(|path| files.read(path).lines_of("OWNS").concat());
    assert_eq!(owners(&both()), ["team:hub OWNS area:src#*", ""]);
    assert_eq!(owners(&both().with(".gitlab-ci.yml", "")), ["", "team:lab OWNS area:src#*"]);
    let mut in_git = both();
    in_git.first_committed = Some(Time(0));
    assert_eq!(owners(&in_git), ["team:hub OWNS area:src#*", "team:lab OWNS area:src#[codeowners]*"]);
}
