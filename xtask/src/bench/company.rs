//! A seeded, fictional company of any size, as ordinary files. Scale 100 is "large".

use std::{
    collections::BTreeMap,
    fmt::Write as _,
    fs,
    io::Write as _,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::measure::timed;
use crate::Result;

const DAY: usize = 86_400;
/// 2023-01-02, and the days from then to the benchmark's today.
const FOUNDED: usize = 1_672_617_600;
const DAYS: usize = 1_380;
const SERVICES_PER_REPOSITORY: usize = 150;
const COMMITS_PER_SERVICE: usize = 110;
const DEPENDENCIES: usize = 5;
const PEOPLE_PER_TEAM: usize = 8;
const BOT: &str = "catalogue[bot] <catalogue[bot]@example.com>";

pub struct Company {
    pub folder: PathBuf,
    scale: usize,
}

struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % end
    }
}

/// A time, an author, and files with their content.
type Commit = (usize, String, Vec<(String, String)>);

/// A pronounceable word for each number.
fn word(number: usize) -> String {
    let syllable = |n: usize| [b"bdfgklmnprstvz"[n % 14], b"aeiou"[n / 14 % 5]].map(char::from);
    let number = number * 7_919 % 343_000;
    [number, number / 70, number / 4_900].into_iter().flat_map(syllable).collect()
}

fn capital(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn name(person: usize) -> String {
    format!("{} {}", capital(&word(10_000 + person % 400)), capital(&word(20_000 + person)))
}

fn address(person: usize) -> String {
    format!("{}@example.com", word(20_000 + person))
}

fn team(number: usize) -> String {
    word(40_000 + number)
}

fn date(day: usize) -> String {
    let (mut year, mut rest) = (2023, day + 1);
    loop {
        for (length, month) in
            [31, 28 + usize::from(year % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31].into_iter().zip(1..)
        {
            if rest < length {
                return format!("{year}-{month:02}-{:02}", rest + 1);
            }
            rest -= length;
        }
        year += 1;
    }
}

impl Company {
    /// Written once, and kept for later runs.
    pub fn written(scratch: &Path, scale: usize) -> Result<Company> {
        let company = Company { folder: scratch.join(format!("company-{scale}")), scale };
        let mark = company.folder.with_extension("whole");
        if fs::read_to_string(&mark).ok().as_deref() != Some(include_str!("company.rs")) {
            eprintln!("Writing {}", company.folder.display());
            _ = fs::remove_dir_all(&company.folder);
            let mut random = Random(1);
            for first in (0..company.services()).step_by(SERVICES_PER_REPOSITORY) {
                company.repository(
                    &format!("platform-{}", first / SERVICES_PER_REPOSITORY),
                    company.code(first, &mut random),
                )?;
            }
            company.repository("handbook", company.handbook(&mut random))?;
            for (path, content) in company.tables(&mut random).into_iter().chain(company.slack(&mut random)) {
                let path = company.folder.join("exports").join(path);
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                fs::write(path, content)?;
            }
            fs::write(mark, include_str!("company.rs"))?;
        }
        Ok(company)
    }

    pub fn services(&self) -> usize {
        30 * self.scale
    }

    fn people(&self) -> usize {
        48 * self.scale
    }

    fn teams(&self) -> usize {
        self.people() / PEOPLE_PER_TEAM
    }

    /// Service 0 is the biggest hub.
    pub fn service(&self, number: usize) -> String {
        format!("{}-{}", word(1 + number), ["api", "store", "worker", "gateway"][number % 4])
    }

    pub fn question(&self, service: usize) -> String {
        format!("who owns {}?", self.service(service))
    }

    /// One more commit to a file in a service's folder.
    pub fn commit(&self, file: &str) -> Result {
        let (repository, file) = (self.folder.join("platform-0"), format!("services/{}/{file}", self.service(1)));
        writeln!(fs::File::options().append(true).open(repository.join(&file))?, "# More")?;
        let who = [format!("user.name={}", name(1)), format!("user.email={}", address(1))];
        let mut git = Command::new("git");
        git.current_dir(repository).args([
            "-c",
            &who[0],
            "-c",
            &who[1],
            "-c",
            "maintenance.auto=false",
            "commit",
            "-qm",
            "More",
            &file,
        ]);
        timed(git.env("GIT_COMMITTER_DATE", super::NOW).env("GIT_AUTHOR_DATE", super::NOW)).map(drop)
    }

    fn code(&self, first: usize, random: &mut Random) -> Vec<Commit> {
        let (mut commits, mut rules) = (Vec::new(), BTreeMap::new());
        let mut ownerships = Vec::new();
        for number in first..first + SERVICES_PER_REPOSITORY {
            let (service, created, home) = (self.service(number), random.below(DAYS / 3), random.below(self.teams()));
            let mut needs: Vec<usize> = Vec::new();
            while needs.len() < DEPENDENCIES {
                // The square favours low numbers, which makes hubs.
                let needed = random.below(self.services()).pow(2) / self.services();
                needs.extend((needed != number && !needs.contains(&needed)).then_some(needed));
            }
            let needs: String =
                needs.iter().map(|needed| format!("    - component:{}\n", self.service(*needed))).collect();
            for (day, owner) in [(created, random.below(self.teams())), (created + 1 + random.below(DAYS / 2), home)] {
                let head = format!(
                    "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  name: {service}\n  labels:\n"
                );
                let entry = format!(
                    "{head}    tier: \"{}\"\nspec:\n  type: service\n  owner: {}\n  dependsOn:\n{needs}",
                    1 + number % 3,
                    team(owner)
                );
                ownerships.push((day, number, owner, entry));
            }
            for change in 0..COMMITS_PER_SERVICE - 2 {
                let person = home * PEOPLE_PER_TEAM + random.below(4);
                let file = format!("services/{service}/src/{}.py", ["main", "routes", "models", "jobs"][change % 4]);
                let at = FOUNDED + (created + random.below(DAYS - created)) * DAY + 36_000 + change;
                commits.push((
                    at,
                    format!("{} <{}>", name(person), address(person)),
                    vec![(file, format!("# {service}\nREVISION = {change}\n"))],
                ));
            }
        }
        ownerships.sort();
        for (day, number, owner, entry) in ownerships {
            let folder = format!("services/{}/", self.service(number));
            rules.extend((number % 2 == 0).then(|| (number, format!("/{folder} @example/{}\n", team(owner)))));
            let files = vec![
                (format!("{folder}catalog-info.yaml"), entry),
                (".github/CODEOWNERS".into(), rules.values().cloned().collect()),
            ];
            commits.push((FOUNDED + day * DAY + 28_800, BOT.into(), files));
        }
        commits
    }

    fn handbook(&self, random: &mut Random) -> Vec<Commit> {
        let group = |number| {
            format!(
                "---\napiVersion: backstage.io/v1alpha1\nkind: Group\nmetadata:\n  name: {}\nspec:\n  type: team\n",
                team(number)
            )
        };
        let mut commits =
            vec![(FOUNDED, BOT.into(), vec![("org/teams.yaml".into(), (0..self.teams()).map(group).collect())])];
        let mut write = |day: usize, person: usize, path: String, text: String| {
            commits.push((
                FOUNDED + day * DAY + 39_600,
                format!("{} <{}>", name(person), address(person)),
                vec![(path, text)],
            ));
        };
        let decisions = 25 * self.scale;
        for number in 1..=decisions {
            let (day, person, tool) =
                (number * (DAYS - 1) / decisions, random.below(self.people()), capital(&word(50_000 + number)));
            let (service, decider) = (self.service(random.below(self.services())), name(person));
            let replaces =
                if number % 5 == 0 { format!("Supersedes ADR-{:04}\n\n", number - 3) } else { String::new() };
            let text = format!(
                "# {number}. Use {tool} for {service}\n\nDate: {}\n\nDeciders: {decider}\n\n## Status\n\nAccepted\n\n{replaces}## Context\n\n\
                 Costs have grown. The trial is in ENG-{number}.\n\n## Decision\n\nWe will use {tool} for {service}, because it did best.\n",
                date(day)
            );
            write(day, person, format!("docs/adr/{number:04}-use-{}.md", tool.to_lowercase()), text);
        }
        for number in 1..=16 * self.scale {
            let (day, person, service) =
                (random.below(DAYS), random.below(self.people()), self.service(random.below(self.services())));
            let text = format!(
                "---\nid: INC-{number}\ndate: {}\nservices: [{service}]\nresolved_by: {}\n---\n\n# INC-{number}: Errors in {service}\n\n\
                 ## Impact\n\nOne request in five failed.\n\n## Timeline\n\n- 09:10 Alert\n\n## Root cause\n\nA bad release.\n",
                date(day),
                address(person)
            );
            write(day, person, format!("postmortems/inc-{number}.md"), text);
        }
        commits
    }

    fn tables(&self, random: &mut Random) -> Vec<(String, String)> {
        let person = |n: usize| {
            format!(
                "{},{},{},{},{}\n",
                name(n),
                address(n),
                team(n / PEOPLE_PER_TEAM),
                address(n / PEOPLE_PER_TEAM),
                date(0)
            )
        };
        let shift = |n: usize| {
            let (crew, day) = (n / 12, DAYS - 56 + n % 12 * 7);
            format!(
                "{},{},{} 09:00,{} 09:00\n",
                team(crew),
                address(crew * PEOPLE_PER_TEAM + n % 4),
                date(day),
                date(day + 7)
            )
        };
        let ticket = |n: usize| {
            let (service, reporter) = (self.service(random.below(self.services())), name(random.below(self.people())));
            format!(
                "Flaky test in {service},ENG-{n},{},Task,Done,{reporter},{} 09:26,platform,triaged\n",
                10_000 + n,
                date(random.below(DAYS))
            )
        };
        let table = |file: &str, header: &str, rows: String| (file.into(), format!("{header}\n{rows}"));
        vec![
            table("people.csv", "Name,Email,Team,Manager,Start date", (0..self.people()).map(person).collect()),
            table("rota.csv", "Team,On call,Start,End", (0..self.teams() * 12).map(shift).collect()),
            table(
                "jira.csv",
                "Summary,Issue key,Issue id,Issue Type,Status,Reporter,Created,Labels,Labels",
                (1..=200 * self.scale).map(ticket).collect(),
            ),
        ]
    }

    fn slack(&self, random: &mut Random) -> Vec<(String, String)> {
        let mut days: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for number in 0..3_000 * self.scale {
            let (day, service) = (DAYS - 1 - random.below(170), self.service(random.below(self.services())));
            let text = [
                "Deploying {} now",
                "Is {} slow for anyone else?",
                "{} looks healthy again",
                "A change to {} needs a look",
            ][number % 4];
            let (user, text, ts) =
                (random.below(self.people()), text.replace("{}", &service), FOUNDED + day * DAY + 61_200);
            let message = format!(
                "{{\n  \"type\": \"message\",\n  \"user\": \"U{user:08}\",\n  \"text\": \"{text}\",\n  \"ts\": \"{ts}.{number:06}\"\n }}"
            );
            days.entry(format!("{}/{}", team(random.below(10)), date(day))).or_default().push(message);
        }
        let user = |n: usize| {
            format!(
                r#"{{"id": "U{n:08}", "name": "u{n}", "profile": {{"real_name": "{}", "email": "{}"}}}}"#,
                name(n),
                address(n)
            )
        };
        days.insert("users".into(), (0..self.people()).map(user).collect());
        days.insert(
            "channels".into(),
            (0..10).map(|n| format!(r#"{{"id": "C{n:08}", "name": "{}"}}"#, team(n))).collect(),
        );
        days.into_iter()
            .map(|(path, objects)| (format!("slack/{path}.json"), format!("[\n {}\n]", objects.join(",\n "))))
            .collect()
    }

    fn repository(&self, name: &str, mut commits: Vec<Commit>) -> Result {
        commits.sort_by_key(|commit| commit.0);
        let mut stream = String::new();
        for (at, who, files) in commits {
            write!(
                stream,
                "commit refs/heads/main\nauthor {who} {at} +0000\ncommitter {who} {at} +0000\ndata 11\nFix retries\n"
            )?;
            files
                .iter()
                .try_for_each(|(path, text)| write!(stream, "M 100644 inline {path}\ndata {}\n{text}\n", text.len()))?;
        }
        let folder = self.folder.join(name);
        fs::create_dir_all(&folder)?;
        let git = |args: &[&str]| {
            let mut git = Command::new("git");
            git.current_dir(&folder).args(args);
            git
        };
        timed(&mut git(&["init", "-q", "-b", "main"]))?;
        let mut import = git(&["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn()?;
        import.stdin.take().ok_or("git has no input")?.write_all(stream.as_bytes())?;
        import.wait()?;
        timed(&mut git(&["reset", "-q", "--hard"])).map(drop)
    }
}
