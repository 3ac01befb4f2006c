//! Helm values and a service's own configuration. Only host names are taken from them.

use std::collections::HashMap;

use wherefore_schema::{Id, Kind, Relation, text};

use super::{hosts::Hosts, service};
use crate::{
    File, Reading, decode,
    structured::{TextFile, backstage, ending, is_yaml},
    yaml::{self, Node},
};

pub fn is_configuration(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let mut names = path.rsplit('/');
    let (name, folder) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
    let words: Vec<&str> = name.split(['.', '-', '_']).collect();
    let is_for_tools = path.starts_with('.') || path.contains("/.");
    let is_not_deployed = |word: &&str| matches!(*word, "test" | "tests" | "example" | "sample" | "schema" | "ci");
    let is_named_so = matches!(words[0], "values" | "config" | "application" | "appsettings" | "settings")
        || matches!(words[..], [.., "values", _])
        || matches!(folder, "config" | "conf" | "configs");
    matches!(ending(&path).as_str(), "yaml" | "yml" | "json" | "toml" | "properties" | "ini" | "conf")
        && is_named_so
        && !is_for_tools
        && !words.iter().chain([&folder]).any(is_not_deployed)
}

/// Returns whether the file names any host. One that doesn't parse is some other program's business.
pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) -> bool {
    let file = source.file;
    if !is_configuration(file.path) {
        return false;
    }
    let is_tree = is_yaml(file.path) || ending(file.path) == "json";
    let documents = if is_tree { source.parse().documents } else { Vec::new() };
    let find = |id: &Id, out: &mut Reading<'_>| {
        let no_neighbours = HashMap::new();
        let mut hosts = Hosts::new(source, id, &no_neighbours, "configuration.host");
        documents.iter().for_each(|document| hosts.in_tree("", document, out));
        for (line, number) in source.text.split('\n').map(str::trim).zip(1..).filter(|_| !is_tree) {
            if let Some((key, value)) = line.split_once('=').filter(|_| !line.starts_with(['#', ';', '!'])) {
                hosts.in_setting(key.trim(), value.split(" #").next().unwrap_or_default().trim(), number, out);
            }
        }
    };
    // Whose file it is takes a look at others, which is only worth it if there is something to say.
    let mut trial = Reading::default();
    find(&Id::repository(file.source), &mut trial);
    let Some(first) = trial.claims.iter().find(|claim| claim.relation == Relation::NamesHost) else { return false };
    match owner(file, &documents) {
        Some((id, name)) => {
            out.refer(&id, &name, &first.evidence[0]);
            find(&id, out);
        }
        None => out.claims.append(&mut trial.claims),
    }
    true
}

/// The service whose file this is. `None` stands for the repository.
fn owner(file: &File<'_>, documents: &[Node<'_>]) -> Option<(Id, String)> {
    let folders = std::iter::successors(Some(file.folder()), |folder| Some(folder.rsplit_once('/')?.0));
    let catalogued = |folder: &str| backstage::component_in(file, folder).map(|n| (Id::named(Kind::Service, &n), n));
    let uncatalogued = |name: String| (service(file, &name), name);
    let in_folder_of_services = |folder: &str| match folder.rsplit('/').collect::<Vec<_>>()[..] {
        [name, "services" | "apps" | "applications" | "microservices" | "charts", ..] => Some(name.to_string()),
        _ => None,
    };
    let stated = || documents.iter().find_map(|root| root.at(&["spring", "application", "name"])?.text());
    let by_folder = folders.filter(|folder| !folder.is_empty()).find_map(|folder| {
        catalogued(folder)
            .or_else(|| chart_in(file, folder).or_else(|| in_folder_of_services(folder)).map(uncatalogued))
    });
    by_folder
        .or_else(|| catalogued(""))
        .or_else(|| stated().filter(|name| !text::is_placeholder(name)).map(|name| uncatalogued(name.into())))
}

fn chart_in(file: &File<'_>, folder: &str) -> Option<String> {
    let bytes = file.around.read(&format!("{folder}/Chart.yaml"))?;
    let text = decode::text(&bytes);
    let documents = yaml::parse(&text, &file.settings.limits).documents;
    documents.first()?.get("name")?.text().filter(|name| !text::is_placeholder(name)).map(Into::into)
}
