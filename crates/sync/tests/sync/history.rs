use std::fs;

use wherefore_schema::{Kind, Relation, detail};
use wherefore_testkit::{Company, Place, git, view};

use crate::support::*;

fn commits(place: &Place, service: &str) -> Vec<(String, usize, usize)> {
    let view = view(&**place);
    let edges = view.incoming(&[id(service)], &[Relation::WorkedOn]).unwrap();
    let count = |edge| {
        let touches = view.touches(edge);
        (view.entity(&edge.from).unwrap().name, touches.len(), touches.iter().filter(|touch| touch.light).count())
    };
    edges.iter().map(count).collect()
}

#[test]
fn a_fact_runs_from_the_commit_that_wrote_it_to_the_one_that_removed_it_and_cites_its_last_version() {
    let (atlas, borealis) = (component("ledger", "owner: atlas"), component("ledger", "owner: borealis"));
    let (company, place) = synced(&format!(
        "=== app 2025-01-10\n--- a/catalog-info.yaml\n{atlas}\n=== app 2025-02-01\n--- b/catalog-info.yaml renamed from a/catalog-info.yaml\n# Moved\n{atlas}\n\
         === app 2025-03-01\n--- b/catalog-info.yaml\napiVersion: backstage.io/v1alpha1\nkind: [\n=== app 2025-04-01\n--- b/catalog-info.yaml\n{borealis}\n\
         === app 2025-05-01\n--- b/catalog-info.yaml deleted"
    ));
    let expected =
        ["team:atlas service:ledger 2025-01-10..2025-04-01", "team:borealis service:ledger 2025-04-01..2025-05-01"];
    assert_eq!(links(&*place, Relation::Owns), expected);
    let owner = on(&*place, "2025-01-20").scan(&[Relation::Owns], &[]).unwrap().remove(0);
    let evidence = owner.evidence().next().unwrap();
    assert_eq!((evidence.path.as_deref(), evidence.line), (Some("b/catalog-info.yaml"), Some(6)));
    assert_eq!(evidence.commit, Some(git(&company.folder().join("app"), &["rev-parse", "HEAD~3"])));
}

#[test]
fn a_branch_counts_from_its_merge_and_its_author_is_not_who_merged_it() {
    let company = Company::new("=== app 2025-01-10\n--- main.py\npass");
    let app = company.folder().join("app");
    git(&app, &["checkout", "-q", "-b", "topic"]);
    company.apply(&format!(
        "=== app 2025-02-01 Ada Obi <ada@example.com>\n--- adr/0001-queues.md\n{}",
        record("1. Queues", "Accepted", "Use them.")
    ));
    git(&app, &["checkout", "-q", "main"]);
    git(&app, &["merge", "-q", "--no-ff", "--no-commit", "topic"]);
    company.apply("=== app 2025-03-01 Bo Lind <bo@example.com>");
    let place = Place::embedded();
    company.sync(&*place);
    assert_eq!(
        links(&*place, Relation::Authored),
        ["person:ada@example.com decision:app/adr/0001-queues.md 2025-03-01.."]
    );
    assert_eq!(commits(&place, "service:app"), [("Ada Obi".into(), 1, 0)]);
}

#[test]
fn mainline_time_never_runs_backwards() {
    let version = |date: &str, owner: &str| {
        format!("=== app {date}\n--- catalog-info.yaml\n{}\n", component("app", &format!("owner: {owner}")))
    };
    let (_, place) =
        synced(&[version("2025-01-10", "a"), version("2025-06-01", "b"), version("2024-01-01", "c")].concat());
    assert_eq!(
        links(&*place, Relation::Owns),
        ["team:a service:app 2025-01-10..2025-06-01", "team:c service:app 2025-06-01.."]
    );
}

#[test]
fn work_counts_co_authors_and_mailmaps_and_leaves_out_bots() {
    let (_, place) = synced(
        "
        === app 2025-01-10 Ada Obi <ada@example.com>
        Pair on it

        Co-authored-by: Bo Lind <bo@example.com>
        Co-authored-by: Helper <noreply@vendor.example>
        --- main.py
        one
        === app 2025-01-11 ada <ada@laptop.example>
        --- main.py
        two
        === app 2025-01-12 dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>
        --- main.py
        three
        --- .mailmap
        Ada Obi <ada@example.com> <ada@laptop.example>
        === app 2025-01-13 Bo Lind <bo@example.com>
        --- poetry.lock
        locked
        === app 2025-01-14 Cy Roe <root@localhost>
        --- main.py
        four
        === app 2025-01-15 Di Fox <root@localhost>
        --- main.py
        five
        ",
    );
    let expected = [("Ada Obi", 2, 0), ("Bo Lind", 2, 1), ("Cy Roe", 1, 0), ("Di Fox", 1, 0)]
        .map(|(name, all, light)| (name.into(), all, light));
    assert_eq!(commits(&place, "service:app"), expected);
}

#[test]
fn a_renamed_record_keeps_its_id_and_a_new_file_in_its_place_gets_another() {
    let (_, place) = synced(&format!(
        "=== app 2025-01-10\n--- adr/0001-a.md\n{}\n=== app 2025-02-01\n--- adr/old/0001-a.md renamed from adr/0001-a.md\n\
         === app 2025-03-01\n--- adr/0001-a.md\n{}",
        record("1. Queues", "Accepted", "Use queues."),
        record("1. Caches", "Proposed", "Use caches."),
    ));
    let records = view(&*place).all(Kind::Decision).unwrap();
    let found: Vec<_> = records.iter().map(|record| (record.id.slug(), record.path().unwrap())).collect();
    assert_eq!(found, [("app/adr/0001-a.md", "adr/old/0001-a.md"), ("app/adr/0001-a.md~2", "adr/0001-a.md")]);
}

#[test]
fn a_row_given_other_dates_is_corrected_and_not_ended() {
    let version = |date: &str, row: &str| format!("=== org {date}\n--- teams.csv\nPerson,Team,From,To\n{row}\n");
    let (_, place) = synced(
        &[version("2025-01-10", "Ada Obi,Atlas,2023-01-01,"), version("2025-06-01", "Ada Obi,Atlas,2024-01-01,")]
            .concat(),
    );
    assert_eq!(links(&*place, Relation::MemberOf), ["person:ada-obi team:atlas 2024-01-01.."]);
}

#[test]
fn a_folder_in_a_repository_is_read_with_its_own_history() {
    let company = Company::new(&format!(
        "=== app 2025-01-10 Ada Obi <ada@example.com>\n--- main.py\npass\n=== app 2025-02-01 Bo Lind <bo@example.com>\n--- docs/adr/0001-a.md\n{}\n\
         === app 2025-03-01\n--- docs/adr/0001-a.md\n{}",
        record("1. Queues", "Proposed", "Use queues."),
        record("1. Queues", "Accepted", "Use queues."),
    ));
    for (source, key, path) in
        [("app/docs", "docs", "adr/0001-a.md"), ("app/docs/adr/0001-a.md", "0001-a.md", "0001-a.md")]
    {
        let (place, mut request) = (Place::embedded(), company.request(wherefore_testkit::NOW));
        request.sources = vec![company.folder().join(source).display().to_string()];
        let report = wherefore_sync::sync(&*place, &request, &|_| {}).unwrap();
        assert_eq!(report.sources[0].commits, 2);
        let expected = [
            format!("decision:{key}/{path} accepted 2025-03-01.."),
            format!("decision:{key}/{path} proposed 2025-02-01..2025-03-01"),
        ];
        assert_eq!(links(&*place, Relation::Status), expected);
    }
}

#[test]
#[cfg(unix)]
fn odd_bytes_in_names_and_paths_are_read_and_cited_and_links_are_not_followed() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let company = Company::new("=== app\n--- a \"b\".md\n# Quoted\n=== loose\n--- real.md\n# Real");
    let app = company.folder().join("app");
    fs::write(app.join(OsStr::from_bytes(b"k\xe4se.md")), "# Cheese\n").unwrap();
    for folder in ["app", "loose"] {
        std::os::unix::fs::symlink(
            company.folder().join("loose/real.md"),
            company.folder().join(folder).join("link.md"),
        )
        .unwrap();
    }
    company.apply("=== app 2025-01-10");
    let tree = git(&app, &["rev-parse", "HEAD^{tree}"]);
    let who = b"J\xe4rvi Koski <jk@example.com> 1736503200 +0000\n";
    fs::write(
        app.join(".git/commit"),
        [format!("tree {tree}\nauthor ").as_bytes(), who, b"committer ", who, b"\nAdd\n"].concat(),
    )
    .unwrap();
    git(&app, &["update-ref", "HEAD", &git(&app, &["hash-object", "-t", "commit", "-w", ".git/commit"])]);
    let place = Place::embedded();
    company.sync(&*place);
    let paths: Vec<String> =
        view(&*place).all(Kind::Document).unwrap().iter().map(|page| page.path().unwrap().into()).collect();
    assert_eq!(paths, ["a \"b\".md", "käse.md", "loose/real.md"]);
    assert_eq!(view(&*place).entity(&id("person:jk@example.com")).unwrap().name, "Järvi Koski");
}

#[test]
fn missing_objects_cost_only_what_they_held() {
    for lost in ["HEAD:b.md", "HEAD~1^{tree}"] {
        let company = Company::new("=== app 2025-01-10\n--- a.md\n# Kept\n=== app 2025-02-01\n--- b.md\n# Other");
        let app = company.folder().join("app");
        let object = git(&app, &["rev-parse", lost]);
        fs::remove_file(app.join(".git/objects").join(&object[..2]).join(&object[2..])).unwrap();
        let place = Place::embedded();
        assert!(company.sync(&*place).has_problems(), "{lost}");
        let page = view(&*place).entity(&id("document:app/a.md")).unwrap();
        assert_eq!((page.name.as_str(), page.detail(detail::TYPE)), ("Kept", Some("document")));
    }
}

#[test]
fn a_catalogue_of_many_documents_is_replayed_with_each_version_s_own_lines() {
    let version = |month: usize, padding: usize| {
        let entry = |n: usize| {
            component(&format!("part-{n}"), if n == 19 && month > 3 { "owner: birch" } else { "owner: atlas" })
        };
        let entries: Vec<String> = (0..20).map(entry).collect();
        format!(
            "=== app 2025-0{month}-01\n--- catalog/all.yaml\n{}{}\n",
            "# Generated\n".repeat(padding),
            entries.join("\n---\n")
        )
    };
    let (_, place) = synced(&(1..=5).map(|month| version(month, month * 2)).collect::<String>());
    let owners = view(&*place).history().incoming(&[id("service:part-19")], &[Relation::Owns]).unwrap();
    let found =
        owners.iter().map(|owner| (owner.from.slug(), owner.valid.from.date(), owner.evidence().next().unwrap().line));
    let line = |padding: u32| Some(padding + 19 * 6 + 5);
    assert_eq!(
        found.collect::<Vec<_>>(),
        [("atlas", "2025-01-01".into(), line(6)), ("birch", "2025-04-01".into(), line(10))]
    );
}

#[test]
fn a_secret_in_the_subject_of_a_commit_is_not_stored() {
    let company = Company::new("=== app 2025-01-10\n--- main.py\npass");
    let (folder, token) = (company.folder().join("app"), format!("ghp_{}", "Zq7".repeat(12)));
    // A long subject is clipped, perhaps in the middle of the token.
    let subjects = (0..400).step_by(20).map(|length| format!("Use {}{token}", "a ".repeat(length / 2)));
    for (subject, number) in subjects.chain([token.clone(), "Set DB_PASSWORD=Zq7Zq7".into()]).zip(1..) {
        fs::write(folder.join(format!("{number}.md")), "# Notes\n\nSome words.").unwrap();
        git(&folder, &["add", "."]);
        git(&folder, &["-c", "user.name=Ada Obi", "-c", "user.email=ada@example.com", "commit", "-qm", &subject]);
    }
    let (place, mut dump) = (Place::embedded(), Vec::new());
    company.sync(&*place);
    wherefore_store::export(&*place, &mut dump).unwrap();
    let dump = String::from_utf8(dump).unwrap();
    assert!(dump.contains("Set DB_PASSWORD=") && !dump.contains("Zq7"));
}
