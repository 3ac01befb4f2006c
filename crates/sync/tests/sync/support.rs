use wherefore_schema::{Id, Relation, When};
use wherefore_store::{Edge, View, Workspace};
use wherefore_testkit::{Company, Place, time, view};

pub fn synced(fixture: &str) -> (Company, Place) {
    let (company, place) = (Company::new(fixture), Place::embedded());
    company.sync(&*place);
    (company, place)
}

pub fn id(text: &str) -> Id {
    text.parse().unwrap()
}

/// Each link of a relation that ever held: `from to start..end`.
pub fn links(workspace: &dyn Workspace, relation: Relation) -> Vec<String> {
    let line = |edge: &Edge| {
        let [from, to] = [edge.valid.start(), edge.valid.end()].map(|at| at.map(|at| at.date()).unwrap_or_default());
        format!("{} {} {from}..{to}", edge.from, edge.to().map_or(edge.text(), Id::as_str))
    };
    view(workspace).history().scan(&[relation], &[]).unwrap().iter().map(line).collect()
}

pub fn on<'a>(workspace: &'a dyn Workspace, date: &str) -> View<'a> {
    view(workspace).at(When::At(time(date).end_of_day()))
}

pub fn are_one(workspace: &dyn Workspace, one: &str, other: &str) -> bool {
    let view = view(workspace);
    view.entity(&id(one)).unwrap().id == view.entity(&id(other)).unwrap().id
}

/// A Backstage descriptor, with `spec` in flow style.
pub fn component(name: &str, spec: &str) -> String {
    format!("apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  name: {name}\nspec: {{{spec}}}")
}

pub fn record(title: &str, status: &str, decision: &str) -> String {
    format!("# {title}\n\n## Status\n\n{status}\n\n## Context\n\nCosts have grown.\n\n## Decision\n\n{decision}")
}
