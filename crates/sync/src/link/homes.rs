//! Whose code a file is.

use std::collections::HashMap;

use wherefore_schema::{Fact, Id, Kind, detail};

/// The services whose code each folder of each source is.
pub struct Homes<'a>(HashMap<(Id, &'a str), Vec<&'a Fact>>);

impl<'a> Homes<'a> {
    pub fn of(code: &'a [Fact]) -> Homes<'a> {
        let mut homes: HashMap<_, Vec<&Fact>> = HashMap::new();
        // A system or an API that is described beside a component has no files of its own.
        let is_program =
            |fact: &&Fact| fact.from.slug().split_once('/').is_none_or(|(scope, _)| scope == &*fact.source);
        for fact in code.iter().filter(is_program) {
            let folder = fact.detail(detail::FOLDER).unwrap_or_default();
            homes.entry((fact.to().unwrap_or(&fact.from).clone(), folder)).or_default().push(fact);
        }
        // A folder whose service was renamed is the present one's.
        for places in homes.values_mut() {
            if let Some(latest) =
                places.iter().max_by_key(|place| (place.valid.to, &place.from)).map(|place| place.valid.to)
            {
                let present: Vec<&Id> =
                    places.iter().filter(|place| place.valid.to == latest).map(|place| &place.from).collect();
                places.retain(|place| present.contains(&&place.from));
            }
            places.sort_by_key(|place| (&place.from, place.id));
        }
        Homes(homes)
    }

    /// The `CODE_IN` facts of the one service whose folder is the deepest to hold the file that says `fact`.
    pub fn holding(&self, fact: &'a Fact) -> &[&'a Fact] {
        self.above(&Id::repository(&fact.source), folder_of(fact))
    }

    /// The same for a folder.
    pub fn above(&self, repository: &Id, folder: &'a str) -> &[&'a Fact] {
        let outer = folder.rmatch_indices('/').map(|(end, _)| &folder[..end]);
        let found = [folder]
            .into_iter()
            .chain(outer)
            .chain([""])
            .find(|folder| self.0.contains_key(&(repository.clone(), *folder)));
        found.map_or(&[], |folder| self.at(repository, folder))
    }

    /// Those of the one service whose own folder this is.
    pub fn at(&self, repository: &Id, folder: &'a str) -> &[&'a Fact] {
        let found = self.0.get(&(repository.clone(), folder));
        found.filter(|places| places.iter().all(|place| place.from == places[0].from)).map_or(&[], Vec::as_slice)
    }

    /// Whom a fact is about. A repository stands for the service that holds the file, if one does.
    pub fn subject(&self, fact: &'a Fact) -> &'a Id {
        let place = self.holding(fact).first().filter(|_| fact.from.kind() == Kind::Repository);
        place.map_or(&fact.from, |place| &place.from)
    }
}

/// The folder of the file that says a fact.
pub fn folder_of(fact: &Fact) -> &str {
    fact.evidence[0].path.as_deref().and_then(|path| path.rsplit_once('/')).map_or("", |(folder, _)| folder)
}
