use wherefore_schema::{
    Relation,
    rules::{self, Rules},
};
use wherefore_sources::Reading;

use crate::support::{Files, Printed, read};

/// Who owns a path, by the files' rules and areas together.
fn owners(readings: &[&Reading<'_>], path: &str) -> Vec<String> {
    let claims = || readings.iter().flat_map(|reading| &reading.claims);
    let files: Vec<Rules> = claims().filter_map(|claim| Rules::unpack(claim.text())).collect();
    let deciding = rules::deciding(&files.iter().collect::<Vec<_>>(), path);
    let areas: Vec<_> = deciding.iter().map(|(section, pattern)| rules::area("src", section, pattern)).collect();
    let owning = claims().filter(|c| c.relation == Relation::Owns && c.to().is_some_and(|to| areas.contains(to)));
    owning.map(|claim| claim.from.slug().into()).collect()
}

#[test]
fn on_github_the_last_match_wins() {
    let text = "* @o/all\r\n/a/ @o/old\n/a/ @o/new ada@example.com # why\n/a/free\ndocs/* @Grace\n/my\\ docs/ @a\n";
    let reading = read(".github/CODEOWNERS", text);
    for (path, expected) in [
        ("x.rs", &["all"][..]),
        ("a/x.rs", &["new", "ada@example.com"]),
        ("a/free/x.rs", &[]),
        ("docs/x.md", &["@grace"]),
        ("docs/deep/x.md", &["all"]),
        ("b/docs/x.md", &["all"]),
        ("my docs/x.md", &["@a"]),
    ] {
        assert_eq!(owners(&[&reading], path), expected, "{path}");
    }
    assert!(reading.problems.is_empty());
}

#[test]
fn github_skips_bad_lines() {
    let reading = read(".github/CODEOWNERS", "* @o/all\n/a @o/x, y\n!/b @o/x\n/[cd] @o/x\n");
    assert_eq!(reading.lines_of("OWNS"), ["team:all OWNS area:src#*", "team:x OWNS area:src#/[cd]"]);
    assert_eq!([owners(&[&reading], "c"), owners(&[&reading], "[cd]/page.ts")], [["all"], ["x"]]);
    assert_eq!(reading.problems.iter().filter_map(|problem| problem.line).collect::<Vec<_>>(), [2, 3]);
}

#[test]
fn on_gitlab_sections_add_up() {
    let text =
        "* @all\n/my\\ docs/ @a\n[Docs] @b\n*.md\n!draft.md\n^[Data base][2] @o/data/core\ndb/x\n[docs]\nz.md @c";
    let reading = read("CODEOWNERS", text);
    for (path, expected) in [
        ("my docs/x.md", &["@a", "@b"][..]),
        ("draft.md", &["@all"]),
        ("deep/db/x", &["@all", "data-core"]),
        ("z.md", &["@all", "@c"]),
    ] {
        assert_eq!(owners(&[&reading], path), expected, "{path}");
    }
}

#[test]
fn only_the_first_file_found_counts() {
    let [hidden, root, nested] = [(".github/", "a"), ("", "b"), ("lib/", "c")]
        .map(|(folder, owner)| read(&format!("{folder}CODEOWNERS"), format!("*.{owner} @{owner}")));
    assert_eq!(owners(&[&root], "x.b"), ["@b"]);
    assert!(owners(&[&root, &hidden], "x.b").is_empty());
    assert!(nested.claims.is_empty() && nested.skipped.is_some());
}

#[test]
fn the_deepest_owners_file_with_approvers_wins() {
    let files = Files::default()
        .with("OWNERS_ALIASES", "aliases:\n  net:\n    - Ada\n")
        .with("OWNERS", "filters:\n  \".*\":\n    approvers: [root]\n")
        .with("pkg/OWNERS", "approvers:\n- net\n- Grace\nreviewers:\n- lin\nemeritus_approvers:\n- old\n")
        .with("pkg/x/OWNERS", "reviewers: [lin]\n")
        .with("lib/OWNERS", "set noparent\nada@example.com  # lead\nper-file *.gn=x@example.com\n");
    let readings = ["OWNERS", "pkg/OWNERS", "pkg/x/OWNERS", "lib/OWNERS"].map(|path| files.read(path));
    assert_eq!(owners(&readings.each_ref(), "main.go"), ["@root"]);
    assert_eq!(owners(&readings.each_ref(), "pkg/x/a.go"), ["net", "@grace"]);
    assert_eq!(owners(&readings.each_ref(), "lib/a.go"), ["ada@example.com"]);
    readings[1].assert_has(&[
        "person:@lin REVIEWED area:src#[owners]/pkg/",
        r#"area:src#[owners]/pkg/ ATTRIBUTE "old" name=emeritus_approvers"#,
    ]);
    files.read("OWNERS_ALIASES").assert_has(&[r#"team:net DEFINED "net""#, "person:@ada MEMBER_OF team:net"]);
}
