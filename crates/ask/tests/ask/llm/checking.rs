//! True rewordings of real findings pass the checker, and no corruption of them does.

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use serde_json::Value;
use wherefore_ask::llm::{
    check::check,
    notes::{self, Note},
};
use wherefore_test_server::model::cited;
use wherefore_tools::CATALOGUE;

use super::*;

struct Shown {
    notes: Vec<Note>,
    text: String,
}

impl Shown {
    fn of(calls: &[(&str, Value)], as_of: Option<&str>) -> Shown {
        let options = Options { as_of: as_of.map(Into::into), ..Options::default() };
        let (view, mut notes, mut text) = (session().view(&options).unwrap(), Vec::new(), String::new());
        for (tool, args) in calls {
            let run = wherefore_tools::tool(tool).unwrap().run(&view, args.as_object().unwrap().clone());
            text += &notes::trail(&view, (0, &run.unwrap_or_default()), &options, 100_000, &mut notes).unwrap();
            text.push('\n');
        }
        Shown { notes, text }
    }

    fn faults(&self, prose: &str) -> Vec<Option<String>> {
        check(&cited(prose, &self.text), &self.notes).into_iter().map(|sentence| sentence.fault).collect()
    }

    /// It cites every note, so that only what it says can fail it.
    fn fault(&self, sentence: &str) -> Option<String> {
        let all: String = (1..=self.notes.len()).map(|number| format!("[{number}]")).collect();
        let [fault] = <[_; 1]>::try_from(self.faults(&format!("{sentence} {all}"))).unwrap();
        fault
    }
}

fn shown() -> &'static Shown {
    static SHOWN: OnceLock<Shown> = OnceLock::new();
    let about = |(tool, name)| (tool, json!({"subject": name}));
    let calls = [
        ("owners", "ledger"),
        ("owners", "checkout"),
        ("owners", "mailer"),
        ("impact", "ledger"),
        ("dependencies", "ledger"),
        ("experts", "ledger"),
        ("members", "Atlas"),
        ("on_call", "ledger"),
        ("incidents", "ledger"),
        ("decisions", "ledger"),
    ];
    SHOWN.get_or_init(|| Shown::of(&calls.map(about), None))
}

/// Wordings of one relation, and the values of `A`, `B` and `N` for which they are true.
struct Family {
    wordings: &'static [&'static str],
    truths: &'static [[&'static str; 3]],
    /// What `A`, `B` and `N` may be swapped for.
    others: [&'static [&'static str]; 3],
}

const TEAMS: &[&str] = &["Atlas", "Borealis", "Cygnus", "atlas-2", "Ada Obi"];
const SERVICES: &[&str] = &["ledger", "checkout", "mailer", "ledger-v2", "payroll", "INC-1"];
const PEOPLE: &[&str] = &["Ada Obi", "Bo Lind", "Cy Park", "Eli Stone", "Ada Lind", "mallory"];
const DAYS: &[&str] = &["2025-06-01", "2024-01-10", "2025-06-02", "2026-06-01", "1 July 2025", "May 2025", "2023"];

const FAMILIES: &[Family] = &[
    Family {
        wordings: &[
            "<A> owns <B>.",
            "<B> is owned by <A>.",
            "The <B> service is currently owned by the <A> team.",
            "<A> has owned <B> since <N>.",
            "Since <N>, <A> has been the owner of <B>.",
            "The owner of <B> is <A>.",
            "<B>'s current owner is **<A>**.",
            "<A> is <B>'s owner (since <N>).",
            "Team <A> is responsible for `<B>`.",
        ],
        truths: &[["Atlas", "ledger", "2025-06-01"], ["Borealis", "checkout", "2024-01-10"]],
        others: [TEAMS, SERVICES, DAYS],
    },
    Family {
        wordings: &[
            "<A> owned <B> until <N>.",
            "<B> was previously owned by <A>.",
            "The former owner of <B> was <A>.",
            "<A> used to own <B>.",
            "Atlas owns ledger, but <A> owned <B> from January 2024 to <N>.",
        ],
        truths: &[["Borealis", "ledger", "2025-06-01"]],
        others: [TEAMS, SERVICES, DAYS],
    },
    Family {
        wordings: &[
            "<A> depends on <B>.",
            "<A> directly relies on <B>.",
            "<B> is needed by <A>.",
            "<B> is a dependency of <A>.",
            "<A> is a direct dependent of <B>.",
            "checkout (tier 2) depends on ledger, and <A> needs <B>.",
        ],
        truths: &[["checkout", "ledger", ""], ["ledger", "mailer", ""], ["reports", "ledger", ""]],
        others: [&["mailer", "payroll", "Atlas"], &["storefront", "reports", "ledger-v2"], &[]],
    },
    Family {
        wordings: &[
            "<N> services depend on <B>.",
            "<B> has <N> dependents.",
            "<N> services depend on <B>: reports, <A> and storefront.",
        ],
        truths: &[["checkout", "ledger", "3"]],
        others: [&["mailer", "ledger"], SERVICES, &["2", "4", "30", "3,000", "3.5", "five"]],
    },
    Family {
        wordings: &["<A> has worked on <B>, with <N> commits.", "<A> (<N> commits) contributed to <B>."],
        truths: &[["Bo Lind", "ledger", "4"]],
        others: [PEOPLE, SERVICES, &["1", "0", "40", "3"]],
    },
    Family {
        wordings: &["<A> is a member of <B>.", "<A>, who is a member of <B>, is on call for ledger."],
        truths: &[["Ada Obi", "Atlas", ""]],
        others: [&["Bo Lind", "Cy Park", "Di Roy"], TEAMS, &[]],
    },
    Family {
        wordings: &[
            "<A> was caused by <B>.",
            "<B> caused <A>.",
            "The cause of <A> was <B>.",
            "<A> was caused by <B> and resolved by <N>.",
        ],
        truths: &[["INC-1", "ledger", "Bo Lind"]],
        others: [
            &["INC-2", "INC-11"],
            &["mailer", "a bad deploy", "\"a bad deploy\"", "Bo Lind"],
            &["Zoe Hart", "Ada Obi"],
        ],
    },
];

fn filled(wording: &str, [a, b, n]: [&str; 3]) -> String {
    wording.replace("<A>", a).replace("<B>", b).replace("<N>", n)
}

proptest! {
    #![proptest_config(Config { cases: 1_500, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_corruption_of_a_true_sentence_gets_through(
        family in 0..FAMILIES.len(),
        [wording, truth, other] in any::<[prop::sample::Index; 3]>(),
        corruption in 0..7usize,
        invented in select(&[" because of a bad deploy.", ", due to Atlas.", " after 2025-06-01.", " and payroll.", " only."][..]),
    ) {
        let Family { wordings, truths, others } = &FAMILIES[family];
        let (wording, mut parts) = (*wording.get(wordings), *truth.get(truths));
        let true_one = filled(wording, parts);
        prop_assert_eq!(shown().fault(&true_one), None, "{}", true_one);
        let corrupt = match corruption {
            slot @ 0..3 if !others[slot].is_empty() => {
                parts[slot] = others[slot][other.index(others[slot].len())];
                let is_true = |truth: &[&str; 3]| filled(wording, *truth) == filled(wording, parts);
                if truths.iter().any(is_true) {
                    return Ok(());
                }
                filled(wording, parts)
            }
            3 if wording.contains("<A>") => filled(wording, [parts[1], parts[0], parts[2]]),
            4 => format!("{}{invented}", true_one.trim_end_matches('.')),
            5 => true_one.replacen(' ', " not ", 1),
            _ => {
                let beyond = shown().notes.len() + 1;
                for citation in [String::new(), "[0]".into(), format!("[{beyond}]"), "{No owner}".into()] {
                    prop_assert!(shown().faults(&format!("{true_one} {citation}"))[0].is_some(), "{}", citation);
                }
                return Ok(());
            }
        };
        prop_assert!(shown().fault(&corrupt).is_some(), "{}", corrupt);
    }

    #[test]
    fn any_text_is_checked_without_a_panic(prose in "(ledger|Atlas|owns|[\\[\\]1\"“’'s(),.:é ]|since|2025-0| of |\\n){0,30}") {
        let passed = check(&prose, &shown().notes).into_iter().filter(|sentence| sentence.fault.is_none());
        prop_assert!(passed.into_iter().all(|sentence| !sentence.used.is_empty()));
    }
}

#[test]
fn each_kind_of_untruth_is_named() {
    let cases = [
        ("Borealis owns ledger.", "held only earlier"),
        ("Borealis has owned ledger since 2024-01-10.", "held only earlier"),
        ("Borealis still owned ledger.", "held only earlier"),
        ("Borealis owned ledger.", "has ended"),
        ("Atlas formerly owned ledger.", "still holds"),
        ("Atlas owned ledger until 2025-06-01.", "still holds"),
        ("Cy Park is a member of Atlas.", "held only earlier"),
        ("Bo Lind is a member of Atlas.", "held only earlier"),
        ("Eli Stone is on call for ledger.", "don't state"),
        ("ledger depends on checkout.", "the other way"),
        ("storefront directly depends on ledger.", "not direct"),
        ("checkout depends on ledger, which is tier 2.", "don't give \"2\""),
        ("checkout depends on ledger and is owned by Atlas.", "don't state"),
        ("Bo Lind has 4 recent commits.", "don't give"),
        ("Ada Obi is departed.", "don't give"),
        ("No owner is recorded for ledger.", "no gap"),
        ("No dependents are recorded for mailer.", "no gap"),
        ("Nobody owns mailer.", "no gap"),
        ("ADR 1 says \"We will use MySQL for ledger\".", "don't state"),
        ("Atlas and ledger.", "can't be made out"),
        ("It is owned by Atlas.", "points back"),
    ];
    for (sentence, fault) in cases {
        assert!(
            shown().fault(sentence).is_some_and(|found| found.contains(fault)),
            "{sentence} {:?}",
            shown().fault(sentence)
        );
    }
    let true_ones = [
        "No owner is recorded for mailer.",
        "mailer has no recorded owner.",
        "Yes, storefront depends on ledger indirectly.",
        "checkout depends on ledger, which is owned by Atlas.",
        "checkout is a tier 2 service and is owned by Borealis.",
        "ADR 1 says \"We will use Postgres for ledger\".",
    ];
    for sentence in true_ones {
        assert_eq!(shown().fault(sentence), None, "{sentence}\n{}", shown().text);
    }
}

#[test]
fn every_tools_notes_pass_as_they_are_written() {
    let subjects = ["ledger", "Atlas", "Bo Lind", "INC-1", "ADR 1"];
    let calls = CATALOGUE.iter().flat_map(|tool| subjects.map(|name| (tool.name, json!({"subject": name}))));
    let (calls, mut faults, mut count) = (calls.collect::<Vec<_>>(), Vec::new(), 0);
    for as_of in [None, Some("2025-05-01")] {
        let shown = Shown::of(&calls, as_of);
        for (note, number) in shown.notes.iter().zip(1..) {
            for sentence in note.sentences() {
                count += 1;
                let checked = check(&format!("{sentence} [{number}]"), &shown.notes);
                faults.extend(
                    checked.into_iter().filter_map(|one| Some(format!("{sentence} {} in: {}", one.fault?, note.text))),
                );
            }
        }
    }
    faults.sort();
    faults.dedup();
    assert!(count > 500 && faults.is_empty(), "of {count}:\n{}", faults.join("\n"));
}

#[test]
fn a_role_is_not_taken_for_a_relation_to_the_subject() {
    let calls = [("why", "ledger"), ("incidents", "ledger"), ("lineage", "retention-v1.md")];
    let shown = Shown::of(&calls.map(|(tool, name)| (tool, json!({"subject": name}))), None);
    let untrue = [
        "Bo Lind decided ledger.",
        "Bo Lind resolved ledger.",
        "\"Retention policy, version 1\" supersedes \"Retention policy, version 2\".",
        "\"Retention policy, version 1\" is accepted.",
    ];
    untrue.iter().for_each(|sentence| assert!(shown.fault(sentence).is_some(), "{sentence}"));
    for sentence in ["Bo Lind resolved INC-1.", "\"Retention policy, version 1\" is superseded."] {
        assert_eq!(shown.fault(sentence), None, "{sentence}\n{}", shown.text);
    }
}
