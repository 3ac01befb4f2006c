//! A tiny company in a string, as real files and real git history, synced into real stores.
//!
//! ```text
//! === platform 2025-01-10 Ada Obi <ada@example.com>     a commit at 10:00 UTC, or at an RFC 3339 time
//! Its message, if it has one.
//! --- services/a/catalog-info.yaml
//! The file's content.
//! --- old.md deleted
//! --- new.md renamed from old.md
//! === exports                                           with no date, a plain folder
//! --- people.csv
//! ```
//!
//! A fixture may be indented as a whole.

mod fixture;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use fixture::git;
use tempfile::TempDir;
use wherefore_schema::Time;
use wherefore_store::{Scope, Store, View, Workspace, connect};
use wherefore_sync::{Options, Report, Request};

/// 2026-10-17T12:00:00Z.
pub const NOW: Time = Time(1_792_238_400);

pub struct Company {
    scratch: TempDir,
    folder: PathBuf,
}

/// A workspace of a test's own. It derefs to one.
pub struct Place {
    /// What `--store` would say.
    pub spec: String,
    pub store: Arc<dyn Store>,
    pub workspace: Arc<dyn Workspace>,
    _folder: TempDir,
}

impl std::ops::Deref for Place {
    type Target = dyn Workspace;

    fn deref(&self) -> &(dyn Workspace + 'static) {
        &*self.workspace
    }
}

impl Place {
    pub fn embedded() -> Place {
        let folder = tempfile::tempdir().unwrap();
        Place::at(folder.path().to_str().unwrap().into(), folder)
    }

    pub fn falkor() -> Place {
        Place::at(wherefore_test_server::shared_url(), tempfile::tempdir().unwrap())
    }

    fn at(spec: String, folder: TempDir) -> Place {
        let store = connect(&spec).unwrap();
        let workspace = store.open_or_create(&wherefore_test_server::unique_workspace()).unwrap();
        Place { spec, store, workspace, _folder: folder }
    }

    /// An empty one on each store. `WHEREFORE_TEST_STORES=sqlite` or `=falkor` leaves out the other, for quick rounds.
    pub fn on_each_store() -> Vec<Place> {
        match std::env::var("WHEREFORE_TEST_STORES").as_deref() {
            Ok("sqlite") => vec![Place::embedded()],
            Ok("falkor") => vec![Place::falkor()],
            Ok(other) => panic!("WHEREFORE_TEST_STORES is sqlite or falkor, not {other}"),
            Err(_) => vec![Place::embedded(), Place::falkor()],
        }
    }
}

impl Company {
    pub fn new(fixture: &str) -> Company {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().canonicalize().unwrap().join("company");
        fs::create_dir(&folder).unwrap();
        let company = Company { scratch, folder };
        company.apply(fixture);
        company
    }

    /// More commits and files, in the same notation.
    pub fn apply(&self, fixture: &str) {
        fixture::apply(&self.folder, fixture);
    }

    /// It is the source `company`, and each repository in it is a source by its own name.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A request for the whole folder.
    pub fn request(&self, now: Time) -> Request {
        let options = Options { cache: self.scratch.path().join("cache"), ..Options::default() };
        Request::new(vec![self.folder.to_str().unwrap().into()], now, options)
    }

    pub fn sync(&self, workspace: &dyn Workspace) -> Report {
        self.sync_at(workspace, NOW)
    }

    pub fn sync_at(&self, workspace: &dyn Workspace, now: Time) -> Report {
        let report = wherefore_sync::sync(workspace, &self.request(now), &|_| {}).unwrap();
        assert!(!report.has_failures(), "{report:#?}");
        report
    }

    /// Syncs it at [`NOW`] into a new workspace on each store, and runs `check` there.
    pub fn on_each_store(&self, mut check: impl FnMut(&dyn Workspace)) {
        for place in Place::on_each_store() {
            eprintln!("on {}", place.spec);
            self.sync(&*place);
            check(&*place);
        }
    }
}

/// A time from a date or RFC 3339.
pub fn time(text: &str) -> Time {
    text.parse().unwrap()
}

/// The last revision, at [`NOW`].
pub fn view(workspace: &dyn Workspace) -> View<'_> {
    View::new(workspace, Scope::present(workspace.head().unwrap().map_or(0, |head| head.number), NOW))
}
