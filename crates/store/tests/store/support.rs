//! Small facts, and places to keep them.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    thread,
};

use proptest::{
    strategy::Strategy,
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};
use tempfile::TempDir;
use wherefore_schema::{Claim, Evidence, Fact, FactId, Id, Relation, Revision, Time};
use wherefore_store::{Error, Result, Rewrite, Row, Rows, Select, Store, Workspace, Writer, connect};
use wherefore_test_server::{shared_url, unique_workspace};

/// The source of every fact that names no other.
pub const SOURCE: &str = "platform";
pub const NOW: Time = day(1000);
const ORDERS: &str = "WHEREFORE_TEST_ORDERS";

pub const fn day(number: i64) -> Time {
    Time((19_000 + number) * Time::DAY)
}

/// A store, and a workspace in it that no other test uses.
pub struct Place {
    pub spec: String,
    pub name: String,
    pub store: Arc<dyn Store>,
    pub workspace: Arc<dyn Workspace>,
    pub _folder: Option<TempDir>,
}

impl Place {
    pub fn sqlite() -> Place {
        let folder = TempDir::new().unwrap();
        let place = Place::at(folder.path().to_str().unwrap());
        Place { _folder: Some(folder), ..place }
    }

    pub fn falkor() -> Place {
        Place::at(&shared_url())
    }

    pub fn at(spec: &str) -> Place {
        let (store, name) = (connect(spec).unwrap(), unique_workspace());
        Place { spec: spec.into(), workspace: store.open_or_create(&name).unwrap(), name, store, _folder: None }
    }

    /// The same workspace, as another process would have it.
    pub fn reopened(&self) -> Arc<dyn Workspace> {
        connect(&self.spec).unwrap().open_or_create(&self.name).unwrap()
    }

    pub fn commit(&self, added: &[Fact], retracted: &[Fact]) -> Revision {
        commit(&*self.workspace, added, retracted).unwrap()
    }

    pub fn begin(&self) -> Box<dyn Writer> {
        self.workspace.begin(NOW, "sync", None).unwrap()
    }

    /// The ids of the facts of [`SOURCE`] that stand now.
    pub fn standing(&self) -> Vec<FactId> {
        standing(&*self.workspace)
    }

    /// Where the embedded store keeps the workspace.
    pub fn file(&self) -> PathBuf {
        Path::new(&self.spec).join(format!("{}.sqlite", self.name))
    }

    pub fn assert_sound(&self) {
        assert_eq!(self.workspace.check().unwrap(), [""; 0]);
    }
}

pub fn on_each_store(test: impl Fn(&Place)) {
    for place in [Place::sqlite(), Place::falkor()] {
        println!("on {}", place.spec);
        test(&place);
        place.assert_sound();
    }
}

pub fn id(text: &str) -> Id {
    text.parse().unwrap()
}

fn evidence() -> Evidence {
    Evidence { source: SOURCE.into(), path: Some("a.yaml".into()), ..Evidence::at_line(3, "as written", "test.rule") }
}

pub fn link(from: &str, relation: Relation, to: &str) -> Fact {
    said(SOURCE, "a.yaml", Claim::link(&id(from), relation, &id(to), evidence()))
}

pub fn value(from: &str, relation: Relation, value: &str) -> Fact {
    said(SOURCE, "a.yaml", Claim::value(&id(from), relation, value, evidence()))
}

pub fn said(source: &str, unit: &str, mut claim: Claim) -> Fact {
    claim.evidence.iter_mut().for_each(|evidence| evidence.source = source.into());
    let id = FactId::of(source, unit, &claim, 0);
    Fact { id, source: source.into(), unit: unit.into(), claim, recorded: 1, first_recorded: 1, retracted: None }
}

/// The same fact, from one day until another.
pub fn during(mut fact: Fact, from: Option<i64>, to: Option<i64>) -> Fact {
    fact.claim.during(from.map(day), to.map(day));
    said(&fact.source, &fact.unit, fact.claim)
}

/// Services that depend on one hub.
pub fn dependents(numbers: std::ops::Range<usize>) -> Vec<Fact> {
    numbers.map(|n| link(&format!("service:s{n}"), Relation::DependsOn, "service:hub")).collect()
}

pub fn stamped(facts: &[Fact], recorded: Revision) -> Vec<Fact> {
    facts.iter().map(|fact| Fact { recorded, first_recorded: recorded, ..fact.clone() }).collect()
}

pub fn commit(workspace: &dyn Workspace, added: &[Fact], retracted: &[Fact]) -> Result<Revision> {
    let mut writer = workspace.begin(NOW, "sync", None)?;
    writer.retract(retracted)?;
    writer.insert(stamped(added, writer.revision()))?;
    Ok(writer.commit()?.number)
}

pub fn ids<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Vec<FactId> {
    let mut ids: Vec<FactId> = facts.into_iter().map(|fact| fact.id).collect();
    ids.sort();
    ids
}

pub fn selected(rows: &dyn Rows, at: Revision, select: Select<'_>) -> Vec<FactId> {
    rows.select(at, select, None).unwrap().iter().map(|fact| fact.id).collect()
}

pub fn standing(workspace: &dyn Workspace) -> Vec<FactId> {
    let head = workspace.head().unwrap().map_or(0, |head| head.number);
    selected(workspace, head, Select::Source(SOURCE))
}

/// Every row of all history, in an order that no store chooses.
pub fn history(workspace: &dyn Workspace) -> Vec<String> {
    let mut rows = Vec::new();
    let mut keep = |row: Row| {
        rows.push(serde_json::to_string(&row).unwrap());
        Ok(())
    };
    workspace.dump(&mut keep).unwrap();
    rows.sort();
    rows
}

/// The error of a call that must fail with all of these words.
#[track_caller]
pub fn failure<T>(result: Result<T>, words: &[&str]) -> Error {
    let Err(error) = result else { panic!("expected a failure with {words:?}") };
    assert!(words.iter().all(|words| error.to_string().contains(words)), "{error:?} lacks {words:?}");
    error
}

/// Texts that a query language, an index or a protocol might trip over.
pub fn awkward_texts() -> Vec<String> {
    let short = [
        "",
        " ",
        " leading",
        "trailing ",
        "tab\there",
        "line\r\nbreak",
        "nul\0inside",
        "\u{1}\u{7f}\u{85}",
        "it's",
        "\"quoted\"",
        "back\\slash\\",
        "\\u0041\\n",
        "`tick` $rows {a} (b) [c] /* d */ // e",
        "a-b|c:d@e*f%g~",
        "'}) DETACH DELETE n //",
        "'; DROP TABLE facts; --",
        "Zoë 東京 🚀\u{2028}\u{feff}",
        "null",
        "9007199254740993",
    ];
    short.into_iter().map(String::from).chain(["long ".repeat(4_000)]).collect()
}

/// The graph that holds a workspace on FalkorDB.
pub fn graph(place: &Place) -> String {
    format!("wherefore:{}", place.name)
}

/// Runs a property on the same cases every time.
pub fn for_all<S: Strategy>(cases: u32, inputs: S, property: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&inputs, |input| {
        property(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Runs the calling test again in a process of its own, after a line of shell. There, [`orders`] gives `orders`.
pub fn again_in_child(prelude: &str, orders: &[&str]) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{prelude}\nexec \"$0\" --exact \"$1\" --nocapture")]);
    command.arg(env::current_exe().unwrap()).arg(thread::current().name().expect("a test's own thread"));
    command.env(ORDERS, orders.join("\n"));
    command
}

pub fn orders() -> Option<Vec<String>> {
    Some(env::var(ORDERS).ok()?.lines().map(String::from).collect())
}

pub fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// The bytes of every file under a folder.
pub fn files_under(folder: &Path) -> Vec<u8> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { fs::read(path).unwrap_or_default() }).collect()
}

/// Drops every fact that says this.
pub fn erase(workspace: &dyn Workspace, text: &str) {
    let says = |row: &Row| matches!(row, Row::Fact(fact) if fact.text().contains(text));
    workspace.rewrite(&mut |row| if says(row) { Rewrite::Drop } else { Rewrite::Keep }).unwrap();
}
