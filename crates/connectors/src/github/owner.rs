//! An organisation's or a user's repositories and teams.

use serde_json::Value;

use super::{
    Mirrored,
    api::{Api, Failure},
};
use crate::cache::{pick, save};

const TEAM: &str = "name slug description html_url members_url parent.name parent.slug";
/// Neither can be a login.
const NOBODY: &str = "(no token)";
const AN_APP: &str = "(an app)";

/// Whether what was listed for `earlier` would be listed for `account` too, if it were still there.
pub fn sees_as_much(account: Option<&str>, earlier: Option<&str>) -> bool {
    match earlier {
        Some(NOBODY) => true,
        Some(_) => account.is_none() || account == earlier,
        None => account != Some(NOBODY),
    }
}

fn account(api: &Api<'_>) -> Result<String, Failure> {
    if api.endpoint.token.is_none() {
        return Ok(NOBODY.into());
    }
    match api.get(&api.url("user"), None) {
        Ok(page) => Ok(page.body["login"].as_str().unwrap_or(AN_APP).into()),
        Err(Failure::Refused { status: 403 | 404, .. }) => Ok(AN_APP.into()),
        Err(failure) => Err(failure),
    }
}

/// Those that are not forks. It saves an organisation's teams too.
pub fn repositories(api: &Api<'_>, owner: &str, done: &mut Mirrored) -> Result<Vec<Value>, Failure> {
    let account = account(api)?;
    let mut repositories = match api.all(&format!("orgs/{owner}/repos")) {
        Err(Failure::Refused { status: 404, .. }) => of_user(api, owner, &account, done)?,
        Err(failure) => return Err(failure),
        Ok(repositories) => {
            match teams(api, owner).and_then(|teams| Ok(save(&done.folder.join("teams.json"), &teams)?)) {
                Err(refusal @ Failure::Refused { .. }) => done.problems.push(format!(
                    "the teams of {owner} are not up to date: {refusal}; they need a GITHUB_TOKEN that may read members (read:org)"
                )),
                outcome => done.note(&format!("the teams of {owner}"), outcome),
            }
            repositories
        }
    };
    repositories.retain(|repository| repository["fork"] != true && repository["disabled"] != true);
    repositories.sort_by_key(|repository| repository["full_name"].to_string());
    repositories.dedup_by_key(|repository| repository["full_name"].to_string());
    done.account = Some(account);
    Ok(repositories)
}

/// A user's own list has only what is public. The rest is in the list of what the token may read.
fn of_user(api: &Api<'_>, owner: &str, account: &str, done: &mut Mirrored) -> Result<Vec<Value>, Failure> {
    let mut repositories = api.all(&format!("users/{owner}/repos"))?;
    if ![NOBODY, AN_APP].contains(&account) {
        let is_theirs = |repository: &Value| {
            repository["full_name"]
                .as_str()
                .and_then(|name| name.split('/').next())
                .is_some_and(|own| own.eq_ignore_ascii_case(owner))
        };
        repositories.extend(api.all("user/repos?affiliation=owner,collaborator")?.into_iter().filter(is_theirs));
    }
    if !account.eq_ignore_ascii_case(owner) {
        done.remarks.push(format!("of {owner}'s private repositories, only those shared with the token's user are read; their own token reads all"));
    }
    Ok(repositories)
}

/// All or none: a missing member would read as someone who left the team.
fn teams(api: &Api<'_>, owner: &str) -> Result<Vec<Value>, Failure> {
    let mut teams = Vec::new();
    for team in api.all(&format!("orgs/{owner}/teams"))? {
        let Some(slug) = team["slug"].as_str() else { continue };
        let encoded = percent_encoding::utf8_percent_encode(slug, percent_encoding::CONTROLS);
        let members = api.all(&format!("orgs/{owner}/teams/{encoded}/members"))?;
        let mut team = pick(&team, TEAM);
        team["members"] = pick(&members.into(), "login type inherited");
        teams.push(team);
    }
    // A team's list has its child teams' members too, and most organisations' lists don't say which those are.
    let listed = teams.clone();
    for team in &mut teams {
        let children = listed.iter().filter(|child| child["parent"]["slug"] == team["slug"]);
        let below: Vec<&Value> =
            children.filter_map(|child| child["members"].as_array()).flatten().map(|member| &member["login"]).collect();
        for member in team["members"].as_array_mut().into_iter().flatten() {
            if member["inherited"].is_null() && below.contains(&&member["login"]) {
                member["inherited"] = true.into();
            }
        }
    }
    Ok(teams)
}
