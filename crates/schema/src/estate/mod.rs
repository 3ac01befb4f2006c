//! Packages, and the ways in which one thing needs another.

pub mod technology;
pub mod version;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Claim, Id, Kind, detail, id::spelled, text};

spelled! {
    /// How one thing needs another. An outage follows `runtime`; a change or a retirement follows all.
    Through {
        /// Calls it, stores in it, or reads its queue.
        Runtime = "runtime",
        /// A package.
        Build = "build",
        /// A module, chart, image or CI action.
        Deploy = "deploy",
        /// Only on a developer's machine or in tests.
        Development = "development",
    }
}

impl Through {
    pub fn of(claim: &Claim) -> Through {
        claim.detail(detail::THROUGH).and_then(Through::parse).unwrap_or(Through::Runtime)
    }
}

spelled! {
    /// Where a package's name means something. It opens the package's id: `package:npm/left-pad`.
    Ecosystem {
        Npm = "npm",
        Go = "go",
        Cargo = "cargo",
        Python = "pypi",
        Ruby = "gem",
        Maven = "maven",
        NuGet = "nuget",
        Composer = "composer",
        Terraform = "terraform",
        /// A Terraform state whose outputs others read.
        Stack = "stack",
        Helm = "helm",
        Kustomize = "kustomize",
        Image = "image",
        /// A GitHub action or reusable workflow.
        Action = "action",
        Orb = "orb",
        /// A pipeline's included template, in GitLab or Azure.
        Pipeline = "pipeline",
        Jenkins = "jenkins",
        /// A language, a kind of database or broker, or an outside provider; see [`technology`].
        Technology = "technology",
    }
}

impl Ecosystem {
    /// The package of this name, spelled as its registry compares names.
    pub fn package(self, name: &str) -> Id {
        let name = match self {
            Ecosystem::Python => text::words(name).join("-"),
            Ecosystem::Cargo => name.replace('-', "_"),
            Ecosystem::Maven => {
                let scala = ["_2.11", "_2.12", "_2.13", "_3"].iter().find_map(|ending| name.strip_suffix(ending));
                scala.unwrap_or(name).into()
            }
            _ => name.to_lowercase(),
        };
        Id::new(Kind::Package, &format!("{self}/{name}"))
    }

    pub fn of(package: &Id) -> Option<Ecosystem> {
        Ecosystem::parse(package.slug().split_once('/')?.0).filter(|_| package.kind() == Kind::Package)
    }

    /// How its packages are needed, unless a file says that it is only for development.
    pub fn through(self) -> Through {
        use Ecosystem::*;
        match self {
            Npm | Go | Cargo | Python | Ruby | Maven | NuGet | Composer => Through::Build,
            Terraform | Stack | Helm | Kustomize | Image | Action | Orb | Pipeline | Jenkins => Through::Deploy,
            Technology => Through::Runtime,
        }
    }

    /// What people call one of its packages, the usual word first.
    pub fn nouns(self) -> &'static [&'static str] {
        match self {
            Ecosystem::Npm => &["npm package", "npm"],
            Ecosystem::Go => &["Go module", "module"],
            Ecosystem::Cargo => &["crate"],
            Ecosystem::Python => &["Python package", "python"],
            Ecosystem::Ruby => &["gem"],
            Ecosystem::Maven => &["JVM library", "jar", "maven", "gradle", "sbt"],
            Ecosystem::NuGet => &["NuGet package", "nuget"],
            Ecosystem::Composer => &["Composer package", "composer"],
            Ecosystem::Terraform => &["Terraform module", "module", "terraform"],
            Ecosystem::Stack => &["Terraform stack", "stack", "state", "terragrunt", "outputs"],
            Ecosystem::Helm => &["Helm chart", "chart", "helm"],
            Ecosystem::Kustomize => &["kustomize base", "kustomize"],
            Ecosystem::Image => &["image", "docker", "container"],
            Ecosystem::Action => &["action", "workflow", "github"],
            Ecosystem::Orb => &["orb"],
            Ecosystem::Pipeline => &["pipeline template", "template", "pipeline"],
            Ecosystem::Jenkins => &["Jenkins library", "jenkins"],
            Ecosystem::Technology => &["technology"],
        }
    }
}

/// Whether a word after a service's name says only which of its processes is meant: `ledger-worker`.
#[rustfmt::skip]
pub fn is_process(word: &str) -> bool {
    matches!(word, "app" | "lite" | "worker" | "workers" | "sidekiq" | "celery" | "beat" | "cron" | "migrate" | "migrations")
        || environment(word).is_some()
}

/// The files that make a folder a program of its own.
#[rustfmt::skip]
pub const MANIFESTS: &[&str] = &[
    "package.json", "composer.json", "go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "requirements.txt", "Pipfile",
    "Gemfile", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "mix.exs", "global.json", "Directory.Build.props",
];

/// A package's name, without its ecosystem.
pub fn name_of(package: &Id) -> &str {
    package.slug().split_once('/').map_or(package.slug(), |(_, name)| name)
}

/// The last part of a package's name, which is what people say: `lambda` of `acme/modules//lambda`.
pub fn short_name(package: &Id) -> &str {
    let is_major = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let is_provider = |part: &str| {
        Ecosystem::of(package) == Some(Ecosystem::Terraform) && matches!(part, "aws" | "azurerm" | "google")
    };
    let mut parts = name_of(package).rsplit(['/', ':']);
    let last = parts.find(|part| !part.is_empty() && !is_major(part) && !is_provider(part)).unwrap_or_default();
    last.trim_end_matches(".yml").trim_end_matches(".yaml")
}

/// The key of a package's name. It has a prefix, since packages are named after every word there is.
pub fn key(name: &str) -> String {
    format!("package/{}", text::key(name))
}

/// By its whole name, its short name, and the repository that it is a part of.
pub fn keys_of(package: &Id) -> Vec<String> {
    let name = name_of(package);
    let holder = match Ecosystem::of(package) {
        Some(Ecosystem::Action) => name.split('/').nth(1),
        Some(Ecosystem::Stack) => None,
        // Its name is set on the server, so nobody knows it by that.
        Some(Ecosystem::Jenkins) => Some(Ecosystem::Jenkins.as_str()),
        _ => name.split_once("//").and_then(|(repository, _)| repository.rsplit('/').next()),
    };
    [name, short_name(package)].into_iter().chain(holder).map(key).collect()
}

/// Stands for whichever service a folder turns out to be. Linking hands its attributes to that service.
pub fn folder(source: &str, folder: &str) -> Id {
    Id::new(Kind::Area, &format!("{source}#folder:{folder}"))
}

/// The attribute of a [`folder`] whose value is the id of a team or person that looks after it.
pub const OWNER: &str = "owner";

/// The environment that a word of a path or a host stands for.
pub fn environment(word: &str) -> Option<&'static str> {
    Some(match word {
        "production" | "prod" | "prd" | "live" => "production",
        "staging" | "stage" | "stg" | "preprod" | "uat" | "aat" => "staging",
        "integration" => "integration",
        "qa" | "test" | "testing" | "perftest" => "test",
        "development" | "dev" | "local" => "development",
        "sandbox" | "demo" | "preview" | "ephemeral" => "sandbox",
        _ => return None,
    })
}

/// The sorts of thing that settings name, as the `type` of `NAMES_HOST` and of the `DEPENDS_ON` made from it.
pub mod named {
    /// A host that only the organisation's own network can have. Without a type, a host may be anybody's.
    pub const INTERNAL: &str = "internal";
    /// A whole public host name.
    pub const HOST: &str = "host";
    /// The words of a setting's key, whose value names nothing.
    pub const KEY: &str = "key";
    pub const DATABASE: &str = "database";
    /// A queue, topic or exchange.
    pub const QUEUE: &str = "queue";
    /// A ConfigMap in another file, or `NAME#KEY` for one key of it. What that file names has this in `name`.
    pub const CONFIG_MAP: &str = "config_map";
}
