//! A repository and its configuration name programs in many places. Reading it runs none of them.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use wherefore_testkit::{Company, NOW, Place, git};

const NOTES: &str = "
    === notes 2025-01-10 Ada Obi <ada@example.com>
    --- README.md
    # Notes
    --- .gitattributes
    * filter=x diff=x
";

/// Sets every program that git might start while reading to one that leaves `marker`.
fn name_programs(checkout: &Path, marker: &Path) {
    let program = marker.with_extension("sh");
    fs::write(&program, format!("#!/bin/sh\ntouch '{}'\ncat\n", marker.display())).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    let filters = ["filter.x.clean", "filter.x.smudge", "filter.x.process"];
    let others = ["diff.x.textconv", "diff.x.command", "diff.external", "core.fsmonitor", "gpg.program", "core.pager"];
    for key in filters.into_iter().chain(others) {
        git(checkout, &["config", key, program.to_str().unwrap()]);
    }
    fs::create_dir_all(checkout.join(".git/hooks")).unwrap();
    fs::copy(&program, checkout.join(".git/hooks/post-index-change")).unwrap();
    // The same size and a new time, so that git must read the file to know whether it changed.
    fs::write(checkout.join("README.md"), "# Nodes\n").unwrap();
}

#[test]
fn a_checkouts_own_programs_are_not_run() {
    let company = Company::new(NOTES);
    let marker = company.folder().with_file_name("ran");
    name_programs(&company.folder().join("notes"), &marker);
    let report = company.sync(&*Place::embedded());
    assert!(!marker.exists());
    assert!(format!("{report:?}").contains("README.md"), "the edit is still noticed: {report:#?}");
}

#[test]
fn a_committed_folder_is_never_a_repository() {
    let company = Company::new(NOTES);
    company.apply("=== outer 2025-01-11 Ada Obi <ada@example.com>\n--- README.md\n# Outer");
    let (inner, outer) = (company.folder().join("notes"), company.folder().join("outer"));
    let (sample, marker) = (outer.join("sample"), company.folder().with_file_name("ran"));
    name_programs(&inner, &marker);
    git(&inner, &["config", "core.worktree", "."]);
    fs::rename(inner.join(".git"), &sample).unwrap();
    for file in ["README.md", ".gitattributes"] {
        fs::rename(inner.join(file), sample.join(file)).unwrap();
    }
    company.apply("=== outer 2025-01-12 Ada Obi <ada@example.com>");

    for given in [outer.display().to_string(), sample.display().to_string(), format!("file://{}", outer.display())] {
        let mut request = company.request(NOW);
        request.sources = vec![given.clone()];
        let report = wherefore_sync::sync(&*Place::embedded(), &request, &|_| {}).unwrap();
        assert_eq!(report.sources.len(), 1, "{given}: {report:#?}");
        assert!(!marker.exists(), "{given}");
    }
}
