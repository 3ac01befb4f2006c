//! A repository's history. It is kept between syncs, so that git walks only what is new.

use std::{
    collections::{HashMap, HashSet},
    fmt,
    io::{BufReader, Read, Seek},
    process::Stdio,
    thread,
};

use serde::{Deserialize, Serialize};
use wherefore_schema::Time;

use super::{
    Repository, Result, command, complaint, did_not_start,
    parse::{FORMAT, parse_log},
    run_for_bytes,
};

/// An object's name, by SHA-1 or SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Oid {
    Short([u8; 20]),
    Long([u8; 32]),
}

impl Oid {
    pub fn parse(hex: &[u8]) -> Option<Oid> {
        fn bytes<const N: usize>(hex: &[u8]) -> Option<[u8; N]> {
            let mut bytes = [0; N];
            for (byte, pair) in bytes.iter_mut().zip(hex.chunks_exact(2)) {
                *byte = (char::from(pair[0]).to_digit(16)? * 16 + char::from(pair[1]).to_digit(16)?) as u8;
            }
            Some(bytes)
        }
        match hex.len() {
            40 => bytes(hex).map(Oid::Short),
            64 => bytes(hex).map(Oid::Long),
            _ => None,
        }
    }

    pub fn hex(&self, digits: usize) -> String {
        let bytes: &[u8] = match self {
            Oid::Short(bytes) => bytes,
            Oid::Long(bytes) => bytes,
        };
        let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]).take(digits);
        nibbles.map(|nibble| char::from(b"0123456789abcdef"[usize::from(nibble)])).collect()
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.hex(64))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Account {
    pub name: String,
    pub address: String,
}

/// Paths are places in [`Log::paths`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileEdit {
    pub path: u32,
    /// The path that it was renamed from.
    pub old: Option<u32>,
    /// Its new content, if it is an ordinary file.
    pub blob: Option<Oid>,
    pub is_new: bool,
    pub is_gone: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commit {
    pub id: Oid,
    pub(super) written: i64,
    pub(super) landed: i64,
    /// Places in [`Log::accounts`]: the author, then co-authors.
    pub authors: Vec<u32>,
    pub subject: String,
    /// The start of the rest of its message, without trailers.
    pub body: String,
    pub files: Vec<FileEdit>,
}

impl Commit {
    pub fn written(&self) -> Time {
        Time(self.written)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Log {
    pub head: String,
    pub accounts: Vec<Account>,
    pub paths: Vec<String>,
    /// Commits that are no merges, and the mainline's merges with their difference from the first parent.
    commits: Vec<Commit>,
    /// Places in `commits` of the commits that are no merges, oldest first.
    work: Vec<u32>,
    /// Places in `commits` of the first-parent line, oldest first.
    mainline: Vec<u32>,
    /// The mainline's first commit is not where its files began.
    pub is_cut_off: bool,
    /// Why git could not walk it.
    pub damage: Option<String>,
    #[serde(skip)]
    path_numbers: HashMap<String, u32>,
    #[serde(skip)]
    account_numbers: HashMap<Account, u32>,
}

type Walked = Vec<(Commit, Vec<Oid>)>;

impl Log {
    pub fn work(&self) -> impl Iterator<Item = &Commit> {
        self.work.iter().map(|place| &self.commits[*place as usize])
    }

    /// Each commit with the time from which it counts, which never runs backwards.
    pub fn mainline(&self) -> impl Iterator<Item = (Time, &Commit)> {
        self.mainline.iter().enumerate().scan(Time::UNKNOWN, |latest, (step, place)| {
            let commit = &self.commits[*place as usize];
            if step > 0 || !self.is_cut_off {
                *latest = Time(commit.landed).max(*latest);
            }
            Some((*latest, commit))
        })
    }

    pub fn subjects_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.commits.iter_mut().flat_map(|commit| [&mut commit.subject, &mut commit.body])
    }

    pub fn path(&self, number: u32) -> &str {
        &self.paths[number as usize]
    }

    pub(super) fn path_number(&mut self, path: &str) -> u32 {
        self.path_numbers.get(path).copied().unwrap_or_else(|| {
            self.path_numbers.insert(path.into(), self.paths.len() as u32);
            self.paths.push(path.into());
            self.paths.len() as u32 - 1
        })
    }

    pub(super) fn account_number(&mut self, account: Account) -> u32 {
        *self.account_numbers.entry(account).or_insert_with_key(|account| {
            self.accounts.push(account.clone());
            self.accounts.len() as u32 - 1
        })
    }

    /// The history up to `head`, going on from `earlier` if the mainline does.
    pub fn read(repository: &Repository, head: &str, earlier: Option<Log>) -> Result<Log> {
        let usable = |log: &Log| !log.is_cut_off && !repository.is_shallow && leads_to(repository, &log.head, head);
        if let Some(mut log) = earlier.filter(usable) {
            log.path_numbers = log.paths.iter().cloned().zip(0..).collect();
            log.account_numbers = log.accounts.iter().cloned().zip(0..).collect();
            if log.head == head || log.extend(repository, &format!("{}..{head}", log.head), head, "-M").is_ok() {
                return Ok(log);
            }
        }
        let whole = |renames: &str| {
            let mut log = Log { is_cut_off: repository.is_shallow, ..Log::default() };
            log.extend(repository, head, head, renames).map(|()| log)
        };
        // A partial clone lacks the contents that all but exact renames are found by.
        whole("-M").or_else(|_| whole("-M100%")).or_else(|damage| Log::snapshot(repository, head, damage))
    }

    fn extend(&mut self, repository: &Repository, range: &str, head: &str, renames: &str) -> Result<()> {
        let is_whole = repository.is_whole();
        let only = if is_whole { "--merges" } else { "--full-history" };
        let mainline_args = [renames, "--first-parent", "--diff-merges=first-parent", only];
        let work_args: &[&str] = if is_whole { &[renames] } else { &[renames, "--no-merges", "--full-history"] };
        let (mut all, mut first_parents): (Walked, Walked) = Default::default();
        let printed = thread::scope(|scope| {
            // Most of a second walk is spared where there are no merges; where there are, it runs alongside.
            let start =
                || scope.spawn(|| run_for_bytes(&repository.folder, &log_args(repository, range, &mainline_args)));
            let mut second = (!is_whole).then(start);
            self.walk(repository, &log_args(repository, range, work_args), |commit, parents| {
                if parents.len() > 1 {
                    second.get_or_insert_with(start);
                }
                all.push((commit, parents));
            })?;
            second.map_or(Ok(Vec::new()), |second| second.join().expect("running git doesn't panic"))
        })?;
        parse_log(&printed[..], self, |commit, parents| first_parents.push((commit, parents)))
            .map_err(|e| e.to_string())?;
        let line = match is_whole {
            true => first_parent_line(&all, head),
            false => first_parents.iter().rev().map(|(commit, _)| commit.id).collect(),
        };
        self.take_in(all, first_parents, &line);
        self.head = head.into();
        Ok(())
    }

    fn take_in(&mut self, all: Walked, first_parents: Walked, line: &[Oid]) {
        let on_line: HashSet<&Oid> = line.iter().collect();
        let mut places: HashMap<Oid, u32> = HashMap::new();
        let work = all.into_iter().filter(|(_, parents)| parents.len() < 2).map(|walked| (walked, true));
        for ((mut commit, parents), is_work) in work.chain(first_parents.into_iter().map(|walked| (walked, false))) {
            let place = self.commits.len() as u32;
            // Where a shallow clone begins, one commit seems to have written everything.
            if is_work && !(self.is_cut_off && parents.is_empty()) {
                self.work.push(place);
            }
            match on_line.contains(&commit.id) {
                true => drop(places.entry(commit.id).or_insert(place)),
                false => commit.files.iter_mut().for_each(|file| file.blob = None),
            }
            self.commits.push(commit);
        }
        self.mainline.extend(line.iter().filter_map(|id| places.get(id)));
        let commits = &self.commits;
        self.work.sort_by_key(|place| (commits[*place as usize].written, commits[*place as usize].id));
    }

    fn walk(&mut self, repository: &Repository, args: &[&str], each: impl FnMut(Commit, Vec<Oid>)) -> Result<()> {
        // A file, since a pipe that nobody reads would stop git once it is full of warnings.
        let mut said = tempfile::tempfile().map_err(|error| format!("no temporary file could be made: {error}"))?;
        let mut command = command(&repository.folder);
        command.args(args).stdout(Stdio::piped()).stderr(said.try_clone().map_err(|error| error.to_string())?);
        let mut child = command.spawn().map_err(did_not_start)?;
        let parsed =
            parse_log(BufReader::with_capacity(1 << 16, child.stdout.take().expect("it is piped")), self, each);
        if child.wait().is_ok_and(|status| status.success()) {
            return parsed.map_err(|error| error.to_string());
        }
        let mut bytes = Vec::new();
        _ = said.rewind().and_then(|()| said.read_to_end(&mut bytes));
        Err(complaint(&bytes))
    }

    /// The files at `head` and no more, for a repository whose history is damaged.
    fn snapshot(repository: &Repository, head: &str, damage: String) -> Result<Log> {
        let listing = run_for_bytes(&repository.folder, &["ls-tree", "-r", "-z", head, "--", repository.pathspec()])?;
        let mut log = Log { head: head.into(), is_cut_off: true, damage: Some(damage), ..Log::default() };
        let mut files = Vec::new();
        for entry in String::from_utf8_lossy(&listing).split('\0') {
            let Some((about, path)) = entry.split_once('\t') else { continue };
            let blob = about
                .rsplit(' ')
                .next()
                .filter(|_| about.starts_with("100"))
                .and_then(|hex| Oid::parse(hex.as_bytes()));
            files.push(FileEdit { path: log.path_number(path), old: None, blob, is_new: true, is_gone: false });
        }
        let id = Oid::parse(head.as_bytes()).ok_or("git named no commit")?;
        let (authors, subject, body) = Default::default();
        log.commits.push(Commit { id, written: 0, landed: 0, authors, subject, body, files });
        log.mainline.push(0);
        Ok(log)
    }
}

#[rustfmt::skip]
fn log_args<'a>(repository: &'a Repository, range: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    let mut args = vec![
        "log", FORMAT, "--raw", "-z", "--root", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--no-notes",
        "--no-mailmap", "--no-color", "--no-decorate", "--encoding=UTF-8", "--relative",
    ];
    args.extend(more);
    args.extend(["--end-of-options", range, "--"]);
    args.extend((!repository.is_whole()).then(|| repository.pathspec()));
    args
}

/// Oldest first.
fn first_parent_line(all: &Walked, head: &str) -> Vec<Oid> {
    let parents: HashMap<Oid, Option<Oid>> = all.iter().map(|(c, parents)| (c.id, parents.first().copied())).collect();
    let from_head = std::iter::successors(Oid::parse(head.as_bytes()), |id| *parents.get(id)?);
    let mut line: Vec<Oid> = from_head.filter(|id| parents.contains_key(id)).collect();
    line.reverse();
    line
}

/// Whether `earlier` is on the first-parent line of `head`.
fn leads_to(repository: &Repository, earlier: &str, head: &str) -> bool {
    let listing = || repository.run(&["rev-list", "--first-parent", "--parents", &format!("{earlier}..{head}"), "--"]);
    let goes_on = |listing: String| listing.lines().last().and_then(|oldest| oldest.split(' ').nth(1)) == Some(earlier);
    earlier == head || listing().is_ok_and(goes_on)
}
