use proptest::{prelude::*, test_runner::RngSeed};
use wherefore_schema::{Kind, Relation};
use wherefore_sources::{DateOrder, Reading};

use super::Said;
use crate::support::{Files, Printed, read};

const BODY: &str = "## Context\n\nJobs get lost.\n\n## Decision\n\nWe will queue them.\n";

fn record(head: &str) -> Reading<'static> {
    read("adr/0007-queue-jobs.md", format!("# 7. Queue jobs\n\n{head}\n\n{BODY}"))
}

/// One record, in each layout: a file name and its text.
fn layouts() -> Vec<(&'static str, String)> {
    let markdown = [
        "# Queue jobs\n\nDate: 2024-03-15\n\n## Status\n\nAccepted\n\n## Deciders\n\n- Ada Obi\n- Bo Lind",
        "---\nstatus: accepted\ndate: 2024-03-15\ndecision-makers: [Ada Obi, Bo Lind]\n---\n# Queue jobs",
        "# Queue jobs\n\n* Status: accepted\n* Deciders: Ada Obi, Bo Lind\n* Date: 2024-03-15",
        "# Queue jobs\n\n- **Status:** ✅ Accepted\n- **Date**: 15 March 2024\n- **Approvers:** Ada Obi and Bo Lind",
        "# Queue jobs\n\n## Queue jobs\n\n* **Status:** Active\n* **Date:** 2024-03-15\n* **Deciders:** Ada Obi, Bo Lind",
        "# Queue jobs\n\nStatus: Accepted | Date: 2024-03-15\nDecided by: Ada Obi; Bo Lind",
        "# Queue jobs\n\n| | |\n|-|-|\n| Date | 15-Mar-2024 |\n| Status | Approved |\n| Deciders | Ada Obi, Bo Lind |",
        "# Queue jobs\n\n| Status | Date | Deciders |\n|-|-|-|\n| Accepted | 2024-03-15 | Ada Obi, Bo Lind |",
        "---\ntitle: Queue jobs\ntags: [jobs, Accepted]\ndate: 2024-03-15\ndeciders:\n- Ada Obi\n- Bo Lind\n---",
        "# Queue jobs\n\nDeciders: Ada Obi, Bo Lind\n\n## Changelog\n\n- 4/2/24: Edits\n- 3/15/24: Draft\n\n## Status\n\nFinal",
        "# Queue jobs\n\nDeciders: Ada Obi, Bo Lind\n\n## Changelog\n\n- 15.03.24: Draft\n\n## Status\n\nImplemented",
    ];
    let mut layouts: Vec<_> = markdown.iter().map(|head| ("md", format!("{head}\n\n{BODY}"))).collect();
    layouts.extend(["mdx", "qmd", "html.md.erb"].map(|ending| (ending, layouts[1].1.clone())));
    for mark in ["**", ""] {
        let sections = ["Status", "Accepted", "Context", "Jobs get lost.", "Decision", "We will queue them."];
        let sections: String =
            sections.chunks(2).map(|pair| format!("{mark}{}{mark}\n\n{}\n\n", pair[0], pair[1])).collect();
        layouts.push(("md", format!("# Queue jobs\n\nDate: 2024-03-15\n\nDeciders: Ada Obi, Bo Lind\n\n{sections}")));
    }
    let rst = "Context\n-------\n\nJobs get lost.\n\nDecision\n--------\n\nWe will queue them.\n";
    let rst_heads = [
        "Title: Queue jobs\nDelegate: Ada Obi,\n          Bo Lind\nStatus: Final\nCreated: 15-Mar-2024",
        "Queue jobs\n==========\n\n:Status: Accepted\n:Date: 2024-03-15\n:Deciders: Ada Obi, Bo Lind",
        "Queue jobs\n==========\n\n.. list-table::\n\n   * - Status\n     - Accepted\n   * - Date\n     - 2024-03-15\n   \
         * - Deciders\n     - Ada Obi, Bo Lind",
    ];
    layouts.extend(rst_heads.map(|head| ("rst", format!("{head}\n\n{rst}"))));
    let adoc = "= Queue jobs\n:status: accepted\n:date: 2024-03-15\n:deciders: Ada Obi, Bo Lind";
    layouts.push(("adoc", format!("{adoc}\n\n{}", BODY.replace("##", "=="))));
    layouts
}

#[test]
fn every_layout_and_encoding_gives_the_same_record() {
    for (ending, text) in layouts() {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), windows.as_bytes(), &wide] {
            let read = read(&format!("adr/0007-queue-jobs.{ending}"), bytes);
            let found = (read.kind(), read.title(), read.status(), read.day());
            assert_eq!(found, (Some(Kind::Decision), "Queue jobs", Some("accepted"), Some("2024-03-15")), "{text}");
            assert_eq!(read.who(Relation::Decided), ["person:ada-obi", "person:bo-lind"], "{text}");
            assert_eq!(read.passages("decision"), ["We will queue them."], "{text}");
            assert_eq!((read.values(Relation::Numbered), read.problem_lines()), (vec!["7"], vec![]), "{text}");
        }
    }
}

#[test]
fn a_metadata_file_is_the_record_and_its_readme_the_text() {
    let metadata = "title: Queue jobs\nkep-number: 12\nstatus: implementable\nowning-sig: sig-apps\n\
        creation-date: 2024-03-15\nauthors:\n  - \"@ada\"\napprovers:\n  - \"@bo\"\n  - TBD\n";
    let files = Files::default()
        .with("keps/12-queue/kep.yaml", metadata)
        .with("keps/12-queue/README.md", "# KEP-12: Queue jobs\n\n## Summary\n\nJobs go through a queue.\n");
    let (record, text) = (files.read("keps/12-queue/kep.yaml"), files.read("keps/12-queue/README.md"));
    assert_eq!(
        (record.kind(), record.status(), record.day()),
        (Some(Kind::Decision), Some("accepted"), Some("2024-03-15"))
    );
    let parties = [Relation::Authored, Relation::Decided, Relation::Owns].map(|relation| record.who(relation));
    assert_eq!(parties, [["person:@ada"], ["person:@bo"], ["team:sig-apps"]]);
    assert_eq!((text.kind(), text.passages("decision")), (None, vec!["Jobs go through a queue."]));
}

#[test]
fn statuses_are_read_in_their_many_spellings() {
    let spellings: [(_, &[&str]); 7] = [
        (
            Some("accepted"),
            &["**ADOPTED**", "Accepted (lazy consensus)", "Living", "{Active}", "Acepted", "✅", "Proposed → Accepted"],
        ),
        (
            Some("proposed"),
            &["Last Call", "🤔 on hold", "Not-Implemented", "Proposed, not implemented yet", "Stagnant"],
        ),
        (Some("rejected"), &["Declined", "Withdrawn", "Not accepted", "Rejected in favour of ADR 9"]),
        (Some("deprecated"), &["Obsolete", "Reverted"]),
        (Some("superseded"), &["Superceded", "Replaced", "Deprecated by ADR 9", "Accepted\n\nSuperseded by ADR 9"]),
        (Some("unknown"), &["Parked with legal"]),
        (None, &["TBD", "proposed | accepted | rejected | superseded", ""]),
    ];
    for (status, spellings) in spellings {
        for spelling in spellings {
            assert_eq!(record(&format!("## Status\n\n{spelling}")).status(), status, "{spelling}");
        }
    }
}

#[test]
fn a_late_status_counts_only_among_the_records_own_sections() {
    let with =
        |tail: &str| read("adr/0007-queue-jobs.md", format!("# Queue jobs\n\n{BODY}\n## Plan\n\n## Cost\n\n{tail}"));
    assert_eq!(with("## Status\n\nIn review").status(), Some("proposed"));
    assert_eq!(with("# Appendix\n\nNotes.\n\n## Status\n\nIn review").status(), Some("proposed"));
    assert_eq!(with("## The job API\n\n### Status\n\nPending").status(), None);
    assert_eq!(with("```\nStatus: Rejected\n```").status(), None);
}

#[test]
fn numbers_are_decimal_and_dates_are_not_numbers() {
    let named = |name: &str| read(&format!("adr/{name}"), format!("# Queue jobs\n\n{BODY}"));
    for (name, number) in [("0008-x.md", "8"), ("0009-y.md", "9"), ("0000-z.md", "0"), ("012-w/index.md", "12")] {
        assert_eq!(named(name).values(Relation::Numbered), [number]);
    }
    let (one, other) = (named("2023-06-26-a.md"), named("2023-07-01-b.md"));
    assert_eq!((one.kind(), one.day(), other.day()), (Some(Kind::Decision), Some("2023-06-26"), Some("2023-07-01")));
    assert!(one.of(Relation::Numbered).is_empty() && other.of(Relation::Numbered).is_empty());
    assert_ne!(one.who(Relation::Defined), other.who(Relation::Defined));
}

#[test]
fn front_matter_is_text_as_written_even_where_it_is_not_yaml() {
    for title in ["Queues", "Queues: a second look"] {
        let head = format!("---\ntitle: {title}\nstatus: accepted\ndate: 2023-06-23\nversion: 1.10\nname: no\n---");
        let read = read("adr/0007-x.md", format!("{head}\n{BODY}"));
        assert_eq!((read.title(), read.status(), read.day()), (title, Some("accepted"), Some("2023-06-23")));
        let attributes = read.values(Relation::Attribute);
        assert!(attributes.contains(&"1.10") && attributes.contains(&"no"), "{attributes:?}");
    }
}

#[test]
fn odd_bytes_in_names_are_read() {
    let text = [b"# Queue jobs\n\nStatus: Accepted\nAuthor: M\xe4rta Lindqvist\n\n", BODY.as_bytes()].concat();
    let read = read("adr/a \"b\".md", text);
    assert_eq!(read.kind(), Some(Kind::Decision));
    assert!(read.values(Relation::Named).contains(&"Märta Lindqvist"), "{:#?}", read.lines());
}

#[test]
fn last_modified_is_no_date_and_a_broken_date_is_a_problem() {
    assert_eq!(record("Status: Accepted\nLast modified: 2024-05-01").day(), None);
    for broken in ["2023-07-2i", "2025-30-01", "YYYY-MM-DD"] {
        let read = record(&format!("Status: Accepted\nDate: {broken}"));
        assert_eq!((read.status(), read.day()), (Some("accepted"), None));
        assert_eq!(read.problem_lines(), [format!("4: {broken:?} is not a valid date; write it as 2026-03-31")]);
    }
}

#[test]
fn an_ambiguous_date_is_settled_by_the_folder_git_or_a_setting() {
    let files = || Files::default().with("adr/1-a.md", format!("# A\n\nDate: 03/04/2024\n\n{BODY}"));
    assert!(files().read("adr/1-a.md").problem_lines()[0].contains("set `date_order`"));
    let beside = files().with("adr/2-b.md", format!("# B\n\nDate: 04/25/2024\n\n{BODY}"));
    assert_eq!(beside.read("adr/1-a.md").day(), Some("2024-03-04"));
    let (mut committed, mut set) = (files(), files());
    committed.first_committed = "2024-04-05".parse().ok();
    set.settings.date_order = Some(DateOrder::DayFirst);
    assert_eq!(committed.read("adr/1-a.md").day(), Some("2024-04-03"));
    assert_eq!(set.read("adr/1-a.md").day(), Some("2024-04-03"));
}

#[test]
fn a_proposal_is_proposed_until_its_resolution() {
    let read = read(
        "peps/pep-0012.rst",
        "PEP: 12\nTitle: Queues\nStatus: Final\nCreated: 15-Mar-2024\nResolution: 02-May-2024\n",
    );
    let periods: Vec<_> = read.of(Relation::Status).iter().map(|claim| (claim.text(), claim.valid.start())).collect();
    assert_eq!(periods, [("proposed", "2024-03-15".parse().ok()), ("accepted", "2024-05-02".parse().ok())]);
}

#[test]
fn templates_and_indexes_are_not_records() {
    let kind = |path: &str, title: &str, body: &str| read(path, format!("# {title}\n\n{body}")).kind();
    assert_eq!(kind("adr/0000-template.md", "Title", BODY), None);
    assert_eq!(kind("adr/README.md", "Decisions", BODY), Some(Kind::Document));
    assert_eq!(kind("adr/glossary.md", "Glossary", "A job is a unit of work."), Some(Kind::Document));
    assert_eq!(kind("adr/0004-email-template.md", "One email template", BODY), Some(Kind::Decision));
    assert_eq!(kind("adr/use-kafka.md", "Use Kafka for jobs", ""), Some(Kind::Decision));
    assert_eq!(kind("docs/use-kafka.md", "Use Kafka for jobs", "Run the client."), Some(Kind::Document));
}

#[test]
fn a_document_has_fields_too_and_keeps_no_secret() {
    let head = "---\nowner: platform\nauthor: Ada Obi\neffective: 2024-03-15\nsupersedes: limits-v1.md\n---";
    let read = read("policies/limits-v2.md", format!("{head}\n# Limits\n\nSet DB_PASSWORD=hunter2hunter2 first.\n"));
    assert_eq!((read.kind(), read.day()), (Some(Kind::Document), Some("2024-03-15")));
    assert_eq!([read.who(Relation::Owns), read.who(Relation::Authored)], [["team:platform"], ["person:ada-obi"]]);
    assert_eq!(read.ties(Relation::Supersedes), ["this > policies/limits-v1.md"]);
    assert!(!format!("{:?}", read.claims).contains("hunter2"));
}

#[test]
fn names_and_values_after_an_example_are_not_the_pages_fields() {
    let text = "# Repositories\n\nMake one.\n\nThen wait.\n\nRun:\n\n```\nmake\n```\n\nIt sets:\n\n- **Owner**: acme\n";
    let read = read("docs/repositories.md", text);
    assert_eq!((read.kind(), read.who(Relation::Owns)), (Some(Kind::Document), vec![]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// `read` fails on a quote that is not on its line.
    #[test]
    fn edited_records_are_read_with_true_quotes(
        (ending, mut text) in prop::sample::select(layouts()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(vec![
            "é", "日", "\u{a0}", "\n", "\n\n", "\r", "|", ":", "**", "[", "](", ")", "`", "<", "<!--", "# ", "- ", "---\n",
            "\nSuperseded by ", " replaces ADR-3", "\nRoot cause: ", "1/2/", "\t", "\\",
        ])), 1..8),
    ) {
        for (at, insert) in edits {
            text.insert_str(text.floor_char_boundary(at.index(text.len())), insert);
        }
        let read = read(&format!("adr/0007-queue-jobs.{ending}"), &text);
        prop_assert!(read.kind().is_some() || read.skipped.is_some());
    }
}
