//! Which files each folder held, and when, so that a question can name a path.

use std::collections::BTreeMap;

use wherefore_schema::{
    Claim, Evidence, Grade, Id, Interval, Relation,
    activity::{Listed, is_vendored},
    detail,
};

use super::Lineage;
use crate::git::Oid;

#[derive(Default)]
struct Folder {
    files: Vec<Listed>,
    /// When it first and last held anything, and the commit that began it.
    life: Option<(Interval, Oid)>,
}

/// A `CONTAINS` claim for each folder.
pub fn folders(repository: &Id, lineages: &[Lineage]) -> Vec<Claim> {
    let mut folders: BTreeMap<&str, Folder> = BTreeMap::new();
    for lineage in lineages {
        let stays: Vec<_> =
            lineage.versions.chunk_by(|a, b| a.path == b.path && a.blob.is_some() == b.blob.is_some()).collect();
        for (place, first) in stays.iter().map(|stay| stay[0]).enumerate() {
            if first.blob.is_none() || is_vendored(first.path) {
                continue;
            }
            let valid = Interval::new(first.at.known(), stays.get(place + 1).map(|next| next[0].at));
            let (folder, name) = first.path.rsplit_once('/').unwrap_or(("", first.path));
            folders.entry(folder).or_default().files.push(Listed { name: name.into(), valid });
            for holder in first.path.match_indices('/').map(|(end, _)| &first.path[..end]).chain([""]) {
                let (life, commit) = folders.entry(holder).or_default().life.get_or_insert((valid, first.commit));
                if valid.from < life.from {
                    (life.from, *commit) = (valid.from, first.commit);
                }
                life.to = life.to.max(valid.to);
            }
        }
    }
    let claim = |(path, mut folder): (&str, Folder)| {
        let (life, commit) = folder.life.filter(|(life, _)| !life.is_empty())?;
        folder.files.sort_by(|a, b| (&a.name, a.valid).cmp(&(&b.name, b.valid)));
        let evidence = Evidence::at_commit(&commit.to_string(), &format!("{path}/"), "git.folder");
        let mut claim = Claim::value(repository, Relation::Contains, path, evidence);
        claim.graded(Grade::Observed).during(life.start(), life.end()).with(detail::FILES, Listed::pack(&folder.files));
        Some(claim)
    };
    folders.into_iter().filter_map(claim).collect()
}
