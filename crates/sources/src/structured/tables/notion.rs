//! Notion exports each row of a database three times: in `Name.csv`, in `Name_all.csv`, and as a page of its own.

use std::collections::HashSet;

use wherefore_schema::{Kind, Relation, text};

use crate::{Content, File, NoSurroundings, Reading, written};

/// Whether this file is only the current view of a database that is exported whole beside it.
pub fn is_a_view(file: &File<'_>) -> bool {
    let whole = |stem: &str| file.around.read(&format!("{stem}_all.csv")).is_some();
    database(file).is_some() && file.path.strip_suffix(".csv").is_some_and(whole)
}

/// The file's path without its ending, and the same without Notion's id.
fn database<'a>(file: &File<'a>) -> Option<[&'a str; 2]> {
    let stem = file.path.strip_suffix(".csv")?.trim_end_matches("_all");
    let (name, id) = stem.rsplit_once(' ')?;
    (id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some([stem, name])
}

/// Whether a row's own page is read as this decision, incident or document already.
pub fn has_page(file: &File<'_>, kind: Kind, title: &str) -> bool {
    let Some(folders) = database(file) else { return false };
    let pages = file.shared(&format!("tables/notion/{}", folders[0]), |around| {
        let mut pages = HashSet::new();
        for path in folders
            .iter()
            .flat_map(|folder| around.list(folder).into_iter().map(move |name| format!("{folder}/{name}")))
        {
            let Some(bytes) = (path.ends_with(".md") || path.ends_with(".html")).then(|| around.read(&path)).flatten()
            else {
                continue;
            };
            let (path, mut page) = (&*path, Reading::default());
            written::read(
                &File { path, first_path: path, content: Content::Bytes(&bytes), around: &NoSurroundings, ..*file },
                &mut page,
            );
            // A page's title loses its number or date, so the heading is compared as it is written.
            if let Some(defined) = page.claims.iter().find(|claim| claim.relation == Relation::Defined) {
                pages.extend(
                    [defined.text(), &defined.evidence[0].quote].map(|title| (defined.from.kind(), text::key(title))),
                );
            }
        }
        pages
    });
    pages.contains(&(kind, text::key(title)))
}
