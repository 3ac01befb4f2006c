//! Statuses, successors and bases in the words that records use.

use super::Cases;

fn adr(status: &str, context: &str) -> String {
    format!("# 2. Queue\n\n## Status\n\n{status}\n\n## Context\n\n{context}\n\n## Decision\n\nQueue it.\n")
}

const PATH: &str = "adr/0002-q.md";

#[test]
fn a_wrapped_sentence_is_no_status() {
    let mut cases = Cases::default();
    for remark in [
        "The board noted that the old endpoint is now\ndeprecated\nand will go in May.",
        "Two teams still use the cron job, which should be\nsuperseded by ADR-7 next year.",
        "It keeps the part of the first design that was\r\nreplaced by the vendor.",
    ] {
        let text = adr(&format!("Accepted\n\n{remark}"), "Slow.");
        cases.file(PATH, &text, "STATUS", &[r#"decision:src/adr/0002-q.md STATUS "accepted" stated=Accepted"#]);
        cases.file(PATH, &text, "SUPERSEDES", &[]);
    }
    let text = adr("Accepted\n\nAs of May this record has been\nsuperseded by ADR-7.", "Slow.");
    cases.file(
        PATH,
        text,
        "SUPERSEDES",
        &["decision:ref/src/adr#adr-7 SUPERSEDES decision:src/adr/0002-q.md said_by=old"],
    );
    cases.finish();
}

#[test]
fn a_successor_may_be_in_a_reason_or_go_by_its_title() {
    let mut cases = Cases::default();
    let expected = ["decision:ref/src/eips#eip-9 SUPERSEDES decision:src/eips/eip-7.md said_by=old"];
    for fields in [
        "status: Withdrawn\nwithdrawal-reason: The authors dropped it in favor of EIP-9",
        "status: Withdrawn (superseded by EIP-9)",
    ] {
        cases.file(
            "eips/eip-7.md",
            format!("---\neip: 7\ntitle: Gas\n{fields}\n---\n\n## Abstract\n\nGas.\n"),
            "SUPERSEDES",
            &expected,
        );
    }
    let by_title = ["document:ref/src#stream-the-events SUPERSEDES decision:src/adr/0002-q.md said_by=old"];
    for status in [
        "Superseded by Stream the events",
        "Superseded by *Stream the events*.",
        "Superseded by [[Decisions/Stream the events|the new one]]",
    ] {
        cases.file(PATH, adr(status, "Slow."), "SUPERSEDES", &by_title);
    }
    let expected = ["decision:src/adr/0002-q.md SUPERSEDES document:ref/src#poll-the-table said_by=new"];
    cases.file(PATH, adr("Accepted", "This decision replaces \"Poll the table\"."), "SUPERSEDES", &expected);
    cases.file(PATH, adr("Accepted", "The queue replaces \"fire and forget\"."), "SUPERSEDES", &[]);
    cases.finish();
}

#[test]
fn a_record_that_is_cited_in_passing_is_no_basis() {
    let mut cases = Cases::default();
    cases.file(
        PATH,
        adr("Accepted", "ADR-1 chose one database. Unlike ADR-3, this is small."),
        "BASED_ON",
        &["decision:src/adr/0002-q.md BASED_ON decision:ref/src/adr#adr-1 mentioned"],
    );
    let proposal = "PEP: 20\nTitle: Tags\nStatus: Final\nRequires: 11\n\nAbstract\n========\n\nTools such as those of :pep:`12` differ. This PEP builds on :pep:`13`.\n";
    let expected = ["decision:src/pep-0020.rst BASED_ON decision:ref/src/#pep-13"];
    cases.file("pep-0020.rst", proposal, "BASED_ON", &expected);
    cases.finish();
}
