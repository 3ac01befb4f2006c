//! Writing a fixture's files and commits.

use std::{fs, path::Path, process::Command};

use wherefore_schema::Time;

/// Runs git with none of this machine's configuration, and gives what it printed.
pub fn git(folder: &Path, args: &[&str]) -> String {
    git_as(folder, args, "Test Runner <runner@example.com>", crate::NOW)
}

fn git_as(folder: &Path, args: &[&str], who: &str, at: Time) -> String {
    let (name, address) = who.trim_end_matches('>').split_once('<').expect("an author is Name <address>");
    let mut command = Command::new("git");
    command.current_dir(folder).args(["-c", "maintenance.auto=false", "-c", "core.fsync=none"]).args(args);
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), name.trim()).env(format!("GIT_{role}_EMAIL"), address);
        command.env(format!("GIT_{role}_DATE"), format!("@{} +0000", at.0));
    }
    let output = command.output().expect("git is on PATH");
    assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().into()
}

pub fn apply(root: &Path, fixture: &str) {
    let indent = fixture.lines().find_map(|line| line.find("=== ")).unwrap_or(0);
    let lines =
        fixture.trim_end_matches(' ').lines().map(|line| line.strip_prefix(&" ".repeat(indent)).unwrap_or(line));
    let text: String = lines.flat_map(|line| ["\n", line]).collect();
    for step in text.split("\n=== ").skip(1) {
        let mut files = step.split("\n--- ");
        let opening = files.next().unwrap_or_default();
        let (header, message) = opening.split_once('\n').unwrap_or((opening, ""));
        let mut fields = header.trim().splitn(3, ' ');
        let folder = root.join(fields.next().unwrap_or_default());
        fs::create_dir_all(&folder).unwrap();
        files.for_each(|file| write(&folder, file));
        if let Some(date) = fields.next() {
            let at = crate::time(&if date.contains('T') { date.into() } else { format!("{date}T10:00:00Z") });
            commit(&folder, fields.next().unwrap_or("Test Bot <test[bot]@example.com>"), at, message.trim());
        }
    }
}

fn write(folder: &Path, file: &str) {
    let (header, content) = file.split_once('\n').unwrap_or((file, ""));
    if let Some(path) = header.strip_suffix(" deleted") {
        return fs::remove_file(folder.join(path)).unwrap();
    }
    let (path, old) = header.split_once(" renamed from ").map_or((header, None), |(path, old)| (path, Some(old)));
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    if let Some(old) = old {
        fs::rename(folder.join(old), &path).unwrap();
    }
    if old.is_none() || !content.trim().is_empty() {
        fs::write(path, format!("{}\n", content.trim_end_matches('\n'))).unwrap();
    }
}

fn commit(folder: &Path, who: &str, at: Time, message: &str) {
    if !folder.join(".git").exists() {
        git(folder, &["init", "-q", "-b", "main", "--template="]);
    }
    git(folder, &["add", "-A"]);
    git_as(
        folder,
        &["commit", "-q", "--allow-empty", "-m", if message.is_empty() { "Change" } else { message }],
        who,
        at,
    );
}
