//! `github:OWNER/REPO` and `github:ORG`: a checkout of each repository, and one folder for everything else.

use std::path::Path;

use serde_json::Value;

use super::{
    Fetched, LocalCopy,
    address::{Address, Endpoint},
    api::{Api, Failure},
    clone, folder_name,
    mirror::{Mirror, load, pick, save},
};

const REPOSITORY: &str = "name full_name html_url clone_url archived description language visibility topics";
const TEAM: &str = "name slug description html_url members_url parent.name parent.slug";

pub fn fetch(name: &str, cache: &Path, endpoint: &Endpoint, progress: &dyn Fn(&str)) -> Result<Fetched, String> {
    let name = name.trim_end_matches('/').trim_end_matches(".git");
    let (owner, repository) = name.split_once('/').map_or((name, None), |(owner, rest)| (owner, Some(rest)));
    if !is_name(owner) || !repository.is_none_or(is_name) {
        return Err("a GitHub source is written github:OWNER/REPO or github:ORG".into());
    }
    let api = Api::new(endpoint, progress)?;
    let folder = cache.join("github").join(folder_name(&endpoint.host)).join(folder_name(owner));
    let folder = folder.join(repository.map_or("all".into(), |name| format!("only-{}", folder_name(name))));
    let (listing, mut fetched) = (folder.join("repositories.json"), Fetched::default());

    progress(&format!("asking GitHub about {name}"));
    let listed = match repository {
        Some(_) => api.get(&api.url(&format!("repos/{name}")), None).map(|page| (vec![page.body], false)),
        None => repositories_of(&api, owner),
    };
    match listed {
        Ok((repositories, is_organisation)) => {
            save(&listing, &pick(&repositories.into(), REPOSITORY))?;
            if is_organisation {
                note(&mut fetched, &format!("the teams of {owner}"), teams(&api, owner, &folder));
            }
        }
        Err(Failure::Refused(status, message)) => return Err(refusal(name, status, &message, endpoint)),
        Err(failure) if !listing.exists() => return Err(format!("github:{name} could not be read: {failure}")),
        Err(failure) => note(&mut fetched, &format!("the repositories of {name}"), Err(failure)),
    }
    let repositories: Vec<Value> = load(&listing)?;
    let mut mirrors = Vec::new();
    for repository in &repositories {
        let full_name = repository["full_name"].as_str().unwrap_or_default();
        let Some((_, short)) = full_name.split_once('/').filter(|(owner, short)| is_name(owner) && is_name(short))
        else {
            return Err(format!("{} did not describe a repository; is it the root of GitHub's API?", endpoint.api));
        };
        if let Err(cause) = check_out(repository, short, cache, endpoint, progress, &mut fetched) {
            fetched.problem(cause);
        }
        // The ending keeps a repository called `vendor` or `fixtures` from being passed over as such.
        let mut mirror = Mirror::open(&api, full_name, folder.join(format!("{}.github", folder_name(short))));
        progress(&format!("{full_name}: issues, pull requests and comments"));
        note(&mut fetched, &format!("the issues and pull requests of {full_name}"), mirror.update_lists());
        mirrors.push(mirror);
    }
    for mirror in &mut mirrors {
        let outcome = mirror.update_pull_requests(progress);
        note(&mut fetched, &format!("the reviews and changed files of {}", mirror.repository), outcome);
    }
    if let Some(cause) = api.halted() {
        fetched.problem(format!("github:{name} is not complete: {cause}; the next sync goes on from here"));
    }
    fetched.copies.push(LocalCopy {
        name: format!("{}-github", repository.unwrap_or(owner)),
        folder,
        address: format!("github:{name}"),
        archived: false,
    });
    Ok(fetched)
}

fn is_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

/// A halt is reported once, at the end.
fn note(fetched: &mut Fetched, what: &str, outcome: Result<(), Failure>) {
    match outcome {
        Ok(()) | Err(Failure::Halted(_)) => {}
        Err(failure) => fetched.problem(format!("{what} are not up to date: {failure}")),
    }
}

fn refusal(name: &str, status: u16, message: &str, endpoint: &Endpoint) -> String {
    let advice = match (status, &endpoint.token) {
        (401, Some(_)) => "check that the token is whole and has not expired",
        (404, Some(_)) => "check the name, and that the token may read it",
        (404, None) => "check the name, and set GITHUB_TOKEN if it is private",
        (_, Some(_)) => "check what the token may read",
        (_, None) => "set GITHUB_TOKEN",
    };
    format!("{} answered {status} ({message}) for {name}; {advice}", endpoint.api)
}

/// Those that are not forks, and whether the owner is an organisation.
fn repositories_of(api: &Api<'_>, owner: &str) -> Result<(Vec<Value>, bool), Failure> {
    let (mut repositories, is_organisation) = match api.all(&format!("orgs/{owner}/repos")) {
        Err(Failure::Refused(404, _)) => (api.all(&format!("users/{owner}/repos"))?, false),
        listed => (listed?, true),
    };
    repositories.retain(|repository| repository["fork"] != true && repository["disabled"] != true);
    repositories.sort_by_key(|repository| repository["full_name"].to_string());
    repositories.dedup_by_key(|repository| repository["full_name"].to_string());
    Ok((repositories, is_organisation))
}

/// Saved only when whole: a missing member would read as someone who left the team.
fn teams(api: &Api<'_>, owner: &str, folder: &Path) -> Result<(), Failure> {
    let needs_token = |failure| match failure {
        Failure::Refused(..) => format!("{failure}; they need a GITHUB_TOKEN that may read members (read:org)").into(),
        other => other,
    };
    let mut teams = Vec::new();
    for team in api.all(&format!("orgs/{owner}/teams")).map_err(needs_token)? {
        let Some(slug) = team["slug"].as_str() else { continue };
        let encoded = percent_encoding::utf8_percent_encode(slug, percent_encoding::CONTROLS);
        let members = api.all(&format!("orgs/{owner}/teams/{encoded}/members")).map_err(needs_token)?;
        let mut team = pick(&team, TEAM);
        team["members"] = pick(&members.into(), "login type inherited");
        teams.push(team);
    }
    Ok(save(&folder.join("teams.json"), &teams)?)
}

fn check_out(
    repository: &Value,
    name: &str,
    cache: &Path,
    endpoint: &Endpoint,
    progress: &dyn Fn(&str),
    fetched: &mut Fetched,
) -> Result<(), String> {
    // A server must not be able to name a repository on this machine.
    let address = repository["clone_url"].as_str().and_then(Address::parse).filter(Address::is_web);
    let address = address.ok_or_else(|| format!("GitHub gave no web address to clone {name} from"))?;
    if let Some(folder) = clone::bring(&address, cache, endpoint, progress, fetched)? {
        let address = repository["html_url"].as_str().unwrap_or(address.text).into();
        fetched.copies.push(LocalCopy { name: name.into(), folder, address, archived: repository["archived"] == true });
    }
    Ok(())
}
