//! The people behind commits' names and addresses.

use std::collections::BTreeMap;

use wherefore_schema::{Claim, Evidence, Grade, Id, Relation, detail, text};
use wherefore_sources::people::is_bot;

use crate::git::{Account, Commit, Log};

pub struct Accounts {
    /// By place in the log's accounts. `None` is a bot.
    ids: Vec<Option<Id>>,
    /// What `.mailmap` says.
    mapped: Vec<Claim>,
}

/// A line of `.mailmap`: who somebody is, then how commits may name them.
struct Mapping<'a> {
    proper: (&'a str, &'a str),
    written: Option<(&'a str, &'a str)>,
}

impl Accounts {
    /// `mailmap` is that file's text, and the commit that it is from.
    pub fn of(log: &Log, mailmap: Option<(&str, &str)>) -> Accounts {
        let mut ids: Vec<Option<Id>> = log.accounts.iter().map(id_of).collect();
        let mut mapped = Vec::new();
        let (lines, commit) = mailmap.unwrap_or_default();
        for (line, number) in lines.lines().zip(1..) {
            let Some(Mapping { proper: (name, address), written }) = Mapping::parse(line) else { continue };
            let Some(person) = id_of(&Account { name: name.into(), address: address.into() }) else { continue };
            let place = Evidence::at_line(number, line, "git.mailmap");
            let evidence = Evidence { path: Some(".mailmap".into()), commit: Some(commit.into()), ..place };
            if !name.is_empty() {
                mapped
                    .push_mut(Claim::value(&person, Relation::Named, name, evidence.clone()))
                    .with(detail::USES, "32");
            }
            match written {
                Some(("", other)) if is_personal(other) && Id::person_by_address(other) != person => {
                    let join = Claim::link(&Id::person_by_address(other), Relation::SameAs, &person, evidence);
                    mapped.push_mut(join).with(detail::REASON, "the repository's .mailmap");
                }
                // With a name, the address may be shared, so only that name's commits move.
                Some((name, address)) => {
                    let is_meant = |account: &Account| {
                        account.address.eq_ignore_ascii_case(address)
                            && (name.is_empty() || account.name.eq_ignore_ascii_case(name))
                    };
                    ids.iter_mut()
                        .zip(&log.accounts)
                        .filter(|(_, a)| is_meant(a))
                        .for_each(|(id, _)| *id = Some(person.clone()));
                }
                None => {}
            }
        }
        Accounts { ids, mapped }
    }

    /// Each once, without bots.
    pub fn authors(&self, commit: &Commit) -> Vec<Id> {
        let mut authors: Vec<Id> = Vec::with_capacity(1);
        for id in commit.authors.iter().filter_map(|place| self.ids[*place as usize].as_ref()) {
            if !authors.contains(id) {
                authors.push(id.clone());
            }
        }
        authors
    }

    /// Every name that each account has used, from its first use.
    pub fn claims(&self, log: &Log) -> Vec<Claim> {
        let mut names: BTreeMap<(&Id, &str), (&Commit, &Account, u32)> = BTreeMap::new();
        for (commit, place) in
            log.work().flat_map(|commit| commit.authors.iter().map(move |place| (commit, *place as usize)))
        {
            let (Some(id), account) = (&self.ids[place], &log.accounts[place]) else { continue };
            let name = if account.name.is_empty() { id.slug() } else { &account.name };
            names.entry((id, name)).or_insert((commit, account, 0)).2 += 1;
        }
        let named = names.into_iter().map(|((id, name), (first, account, uses))| {
            let quote = format!("{} <{}>", account.name, account.address);
            let mut claim = Claim::value(
                id,
                Relation::Named,
                name,
                Evidence::at_commit(&first.id.to_string(), &quote, "git.author"),
            );
            claim
                .graded(Grade::Observed)
                .during(Some(first.written()), None)
                .with(detail::USES, uses.ilog2().to_string());
            claim
        });
        named.chain(self.mapped.iter().cloned()).collect()
    }
}

fn id_of(account: &Account) -> Option<Id> {
    let is_personal = is_personal(&account.address);
    // A vendor's no-reply address is how assistants sign as co-authors; a forge's is how people hide their own.
    let hides_a_person = account.address.to_lowercase().starts_with("noreply@git");
    if is_program(account) || is_bot(&account.name) || (is_bot(&account.address) && !hides_a_person) {
        return None;
    }
    match is_personal {
        true => Some(Id::person_by_address(&account.address)),
        false => (!text::is_placeholder(&account.name)).then(|| Id::person_by_name(&account.name)),
    }
}

/// Coding agents and pipelines, which sign with ordinary-looking names. Some are named like people, so a name alone
/// counts only if it is nobody's.
#[rustfmt::skip]
fn is_program(account: &Account) -> bool {
    let (words, address) = (text::words(&account.name), account.address.to_lowercase());
    let (local, domain) = address.split_once('@').unwrap_or((&address, ""));
    let local = text::key(local.rsplit('+').next().unwrap_or(local));
    let is_product = |word: &str| matches!(word,
        "github" | "gitlab" | "bitbucket" | "jenkins" | "circleci" | "teamcity" | "buildkite" | "concourse" | "argocd"
        | "fluxcd" | "fluxcdbot" | "copilot" | "cursoragent" | "codex" | "chatgpt" | "aider" | "openhands" | "windsurf"
        | "codebuild" | "goreleaser" | "imgbot" | "weblate" | "crowdin" | "transifex" | "bors" | "ci" | "automation"
        | "githubaction" | "githubactions" | "gitlabci" | "semanticrelease" | "scalasteward");
    let is_job = |word: &str| matches!(word,
        "action" | "actions" | "agent" | "ai" | "assistant" | "automated" | "build" | "cd" | "cli" | "code" | "coding"
        | "deploy" | "deployer" | "deployment" | "pipeline" | "pipelines" | "release" | "runner" | "service" | "account"
        | "user" | "server" | "devops" | "swe" | "updater" | "image");
    let is_maker = |word: &str| matches!(word,
        "claude" | "cursor" | "devin" | "gemini" | "jules" | "cline" | "roo" | "amp" | "junie" | "kiro" | "replit" | "openai"
        | "travis" | "azure" | "argo" | "flux" | "drone" | "bamboo" | "semantic" | "hosted");
    let is_all_machinery = words.iter().all(|word| is_product(word) || is_job(word) || is_maker(word))
        && words.iter().any(|word| is_product(word) || is_job(word))
        // Ai and Ci are people's names.
        && !matches!(&words[..], [first, _] if first == "ai");
    // A person at the company has an address of their own.
    let is_shared = is_product(&local) || is_job(&local) || is_maker(&local) && words.len() == 1 || matches!(&*local, "hi" | "hello");
    let is_vendor = matches!(domain,
        "cursor.com" | "cursor.sh" | "anthropic.com" | "openai.com" | "aider.chat" | "all-hands.dev" | "ampcode.com"
        | "devin.ai" | "cognition.ai" | "roocode.com" | "cline.bot" | "warp.dev" | "replit.com" | "factory.ai");
    is_all_machinery || account.name.starts_with("aider (") || is_product(&words.concat()) || (is_vendor && is_shared)
}

/// Whether an address stands for one person, and is no default that many machines share.
fn is_personal(address: &str) -> bool {
    let address = address.to_lowercase();
    address.split_once('@').is_some_and(|(local, domain)| {
        let is_default = matches!(
            local,
            "" | "root" | "you" | "user" | "admin" | "ubuntu" | "noreply" | "none" | "devnull" | "unknown"
        );
        !is_default && !domain.is_empty() && !address.contains(char::is_whitespace)
    })
}

impl<'a> Mapping<'a> {
    fn parse(line: &'a str) -> Option<Mapping<'a>> {
        let take = |text: &'a str| {
            let (name, rest) = text.split_once('<').filter(|(name, _)| !name.contains('#'))?;
            let (address, rest) = rest.split_once('>')?;
            Some(((name.trim(), address.trim()), rest))
        };
        let (proper, rest) = take(line)?;
        Some(Mapping { proper, written: take(rest).map(|(written, _)| written) })
    }
}
