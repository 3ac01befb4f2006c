//! One repository's issues, pull requests and comments, as JSON files: one for each list and month.
//!
//! Lists are read newest change first. Whatever changes meanwhile moves to the front, so paging skips nothing that
//! the next pass won't see. Objects are saved before the progress that counts them, so any stop can be resumed.

use std::{
    collections::BTreeMap,
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use wherefore_schema::Time;

use super::{
    api::{Api, Failure},
    unwritable,
};

const PULLS: &str = "pulls";
const LISTS: [&str; 4] = [PULLS, "issues", "issues/comments", "pulls/comments"];

/// What readers use. The rest, patches and a copy of the repository in each pull request, is most of the bytes.
const KEPT: &str = "id node_id number title body state state_reason draft html_url issue_url pull_request_url \
    created_at updated_at closed_at merged_at submitted_at user.login user.type assignees.login assignees.type \
    labels.name milestone.title type.name head.ref";

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    lists: BTreeMap<String, Cursor>,
    /// Pull requests whose reviews and files are still to be fetched, with the month that they are filed under.
    waiting: BTreeMap<u64, String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Cursor {
    /// Everything that last changed before this is mirrored.
    since: Option<Time>,
    /// The first page's URL and `ETag`. Asking with it is free if nothing has changed.
    first_page: Option<(String, String)>,
    /// The next page of an unfinished pass, and the newest change that the pass has seen.
    unfinished: Option<(String, Option<Time>)>,
}

pub struct Mirror<'a> {
    api: &'a Api<'a>,
    /// `owner/name`.
    pub repository: &'a str,
    folder: PathBuf,
    progress: Progress,
}

impl<'a> Mirror<'a> {
    /// It has no ending that a reader wants.
    const PROGRESS: &'static str = "progress";

    pub fn open(api: &'a Api<'a>, repository: &'a str, folder: PathBuf) -> Mirror<'a> {
        // Without its progress, a mirror is only fetched again.
        let progress = load(&folder.join(Mirror::PROGRESS)).unwrap_or_default();
        Mirror { api, repository, folder, progress }
    }

    pub fn update_lists(&mut self) -> Result<(), Failure> {
        let mut outcome = Ok(());
        for list in LISTS {
            let is_unfinished = self.progress.lists.get(list).is_some_and(|cursor| cursor.unfinished.is_some());
            let finished = if is_unfinished { self.pass(list) } else { Ok(()) };
            match finished.and_then(|()| self.pass(list)) {
                // The repository has switched this list off.
                Err(Failure::Refused(410, _)) => {}
                result => outcome = outcome.and(result),
            }
        }
        outcome
    }

    fn pass(&mut self, list: &str) -> Result<(), Failure> {
        let mut cursor = self.progress.lists.get(list).cloned().unwrap_or_default();
        loop {
            let resumed = cursor.unfinished.take();
            let is_first = resumed.is_none();
            let (url, mut newest) = resumed.unwrap_or_else(|| (self.first_url(list, cursor.since), cursor.since));
            let etag = cursor.first_page.as_ref().filter(|(first, _)| *first == url).map(|(_, etag)| etag.as_str());
            let page = match self.api.get(&url, etag) {
                Ok(page) if page.body.is_null() => return Ok(()),
                Ok(page) => page,
                Err(Failure::Refused(status, message)) if !is_first => {
                    // The saved link no longer works: begin the pass again next time.
                    self.advance(list, Cursor { since: cursor.since, ..Cursor::default() })?;
                    return Err(Failure::Refused(status, message));
                }
                Err(failure) => return Err(failure),
            };
            let items = page.items()?;
            let is_news = |item: &&Value| time(&item["updated_at"]).is_none_or(|at| Some(at) >= cursor.since);
            let news: Vec<&Value> = items.iter().filter(is_news).collect();
            self.file(list, &news)?;
            if is_first {
                newest = items.iter().filter_map(|item| time(&item["updated_at"])).max().max(newest);
                cursor.first_page = page.etag.clone().map(|etag| (url, etag));
            }
            match page.next.clone().filter(|_| !items.is_empty() && news.len() == items.len()) {
                Some(next) => cursor.unfinished = Some((next, newest)),
                None => cursor.since = newest,
            }
            self.advance(list, cursor.clone())?;
            if cursor.unfinished.is_none() {
                return Ok(());
            }
        }
    }

    fn first_url(&self, list: &str, since: Option<Time>) -> String {
        let state = if list.ends_with("comments") { "" } else { "state=all&" };
        // The list of pull requests has no `since`. Elsewhere it means "after", and a second can hold two changes.
        let since = since.filter(|_| list != PULLS).map_or(String::new(), |at| format!("&since={}", Time(at.0 - 1)));
        self.api
            .url(&format!("repos/{}/{list}?{state}sort=updated&direction=desc&per_page=100{since}", self.repository))
    }

    fn advance(&mut self, list: &str, cursor: Cursor) -> Result<(), String> {
        self.progress.lists.insert(list.into(), cursor);
        save(&self.folder.join(Mirror::PROGRESS), &self.progress)
    }

    fn month_file(&self, list: &str, month: &str) -> PathBuf {
        self.folder.join(list.replace('/', "-")).join(format!("{month}.json"))
    }

    fn file(&mut self, list: &str, items: &[&Value]) -> Result<(), String> {
        let mut months: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        // The list of issues holds the pull requests too.
        for item in items.iter().filter(|item| item["pull_request"].is_null()) {
            let month = time(&item["created_at"]).map_or("undated".into(), |at| at.date()[..7].to_owned());
            months.entry(month).or_default().push(pick(item, KEPT));
        }
        let key = |item: &Value| item["number"].as_u64().or(item["id"].as_u64()).unwrap_or_default();
        for (month, items) in months {
            let path = self.month_file(list, &month);
            let mut filed: BTreeMap<u64, Value> =
                load::<Vec<Value>>(&path)?.into_iter().map(|i| (key(&i), i)).collect();
            for mut item in items {
                if list == PULLS {
                    let known = filed.get(&key(&item)).filter(|known| known["files"].is_array());
                    if let Some(known) = known {
                        (item["reviews"], item["files"]) = (known["reviews"].clone(), known["files"].clone());
                    }
                    // A change that is filed but that progress has not passed yet may have been cut off here.
                    let since = self.progress.lists.get(list).and_then(|cursor| cursor.since);
                    if known != Some(&item) || time(&item["updated_at"]) > since {
                        self.progress.waiting.insert(key(&item), month.clone());
                    }
                }
                filed.insert(key(&item), item);
            }
            save(&path, &filed.into_values().collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Reviews and changed files cost two requests for each pull request, so they come last, newest first.
    pub fn update_pull_requests(&mut self, progress: &dyn Fn(&str)) -> Result<(), Failure> {
        let mut outcome = Ok(());
        for (number, month) in self.progress.waiting.clone().into_iter().rev() {
            progress(&format!("{}: {} pull requests to go", self.repository, self.progress.waiting.len()));
            match self.complete(number, &month) {
                Err(Failure::Failed(cause)) => outcome = outcome.and(Err(format!("#{number}: {cause}").into())),
                other => other?,
            }
        }
        outcome
    }

    fn complete(&mut self, number: u64, month: &str) -> Result<(), Failure> {
        let mut parts = Vec::new();
        for (part, kept) in [("reviews", KEPT), ("files", "filename")] {
            match self.api.all(&format!("repos/{}/pulls/{number}/{part}", self.repository)) {
                Ok(items) => parts.push((part, pick(&items.into(), kept))),
                // It was deleted, or its diff is too large to make.
                Err(Failure::Refused(404 | 410 | 422, _)) => {}
                Err(failure) => return Err(failure),
            }
        }
        let path = self.month_file(PULLS, month);
        let mut pulls: Vec<Value> = load(&path)?;
        if let Some(pull) = pulls.iter_mut().find(|pull| pull["number"] == number) {
            parts.into_iter().for_each(|(part, items)| pull[part] = items);
        }
        save(&path, &pulls)?;
        self.progress.waiting.remove(&number);
        Ok(save(&self.folder.join(Mirror::PROGRESS), &self.progress)?)
    }
}

fn time(value: &Value) -> Option<Time> {
    value.as_str()?.parse().ok()
}

/// Only the named fields of an object, or of each in a list. `user.login` names a field of a field.
pub fn pick(value: &Value, fields: &str) -> Value {
    if let Some(items) = value.as_array() {
        return items.iter().map(|item| pick(item, fields)).collect();
    }
    let mut kept = Map::new();
    for field in fields.split_whitespace() {
        let (name, is_whole) = field.split_once('.').map_or((field, true), |(name, _)| (name, false));
        if !value[name].is_null() && !kept.contains_key(name) {
            let inner = fields.split_whitespace().filter_map(|field| field.strip_prefix(name)?.strip_prefix('.'));
            let inner = inner.collect::<Vec<_>>().join(" ");
            kept.insert(name.into(), if is_whole { value[name].clone() } else { pick(&value[name], &inner) });
        }
    }
    kept.into()
}

/// A file that is not there yet is empty.
pub fn load<T: DeserializeOwned + Default>(path: &Path) -> Result<T, String> {
    let unreadable = |error: &dyn std::error::Error| {
        format!("{} can't be read ({error}); delete this cache folder, and sync again", path.display())
    };
    match fs::read(path) {
        Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| unreadable(&error)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
        Err(error) => Err(unreadable(&error)),
    }
}

/// Replaces a file whole or not at all, and leaves it untouched if nothing changed, so that sync needn't read it.
pub fn save(path: &Path, value: &impl Serialize) -> Result<(), String> {
    let write = || -> std::io::Result<()> {
        let (bytes, folder) = (serde_json::to_vec_pretty(value)?, path.parent().unwrap_or(path));
        if fs::read(path).is_ok_and(|known| known == bytes) {
            return Ok(());
        }
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&bytes)?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| unwritable(path, error))
}
