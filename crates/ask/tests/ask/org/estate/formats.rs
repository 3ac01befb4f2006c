//! Each format gives its version today and on an earlier day.

use wherefore_testkit::Company;

use super::{super::support::*, commit};

/// A name to ask for, and the files that give its version as `VERSION`. Each case has a folder of its own.
#[rustfmt::skip]
const CASES: &[(&str, &[(&str, &str)])] = &[
    ("left-pad", &[("package.json", r#"{"dependencies": {"left-pad": "VERSION"}}"#)]),
    ("real-name", &[("package.json", r#"{"dependencies": {"other": "npm:real-name@VERSION"}}"#)]),
    ("from-git", &[("package.json", r#"{"dependencies": {"from-git": "acme/from-git#VERSION"}}"#)]),
    ("by-npm", &[
        ("package.json", r#"{"dependencies": {"by-npm": "*"}}"#),
        ("package-lock.json", "{\n  \"packages\": {\n    \"node_modules/by-npm\": {\n      \"version\": \"VERSION\"\n    },\n    \"node_modules/x/node_modules/by-npm\": {\n      \"version\": \"0.0.1\"\n    }\n  }\n}"),
    ]),
    ("@acme/by-yarn", &[
        ("package.json", r#"{"dependencies": {"@acme/by-yarn": ">=1"}}"#),
        ("yarn.lock", "# yarn lockfile v1\n\n\n\"@acme/by-yarn@>=1\":\n  version \"VERSION\"\n\nindirect@1:\n  version \"1.0.0\""),
    ]),
    ("by-pnpm", &[("pnpm-lock.yaml", "importers:\n  .:\n    dependencies:\n      by-pnpm:\n        specifier: '>=1'\n        version: VERSION(react@18.0.0)\npackages:\n  indirect@1.0.0: {}")]),
    ("example.com/kit", &[("go.mod", "module example.com/app\n\ngo 1.22\n\nrequire (\n\texample.com/kit/v2 VERSION\n\texample.com/indirect v1.0.0 // indirect\n)")]),
    ("serde-kit", &[("Cargo.toml", "[workspace.dependencies]\nkit = { package = \"serde_kit\", version = \"VERSION\" }")]),
    ("by_cargo", &[("Cargo.lock", "version = 4\n\n[[package]]\nname = \"app\"\nversion = \"0.1.0\"\ndependencies = [\n \"by_cargo\",\n]\n\n[[package]]\nname = \"by_cargo\"\nversion = \"VERSION\"\nsource = \"registry\"\n\n[[package]]\nname = \"indirect\"\nversion = \"1.0.0\"\nsource = \"registry\"")]),
    ("pep-kit", &[("pyproject.toml", "[project]\nname = \"app\"\ndependencies = [\n  \"Pep_Kit[fast]==VERSION ; python_version > '3'\",\n]")]),
    ("poetry-kit", &[("pyproject.toml", "[tool.poetry.dependencies]\npoetry-kit = { git = \"https://github.com/acme/old-name.git\", tag = \"VERSION\" }")]),
    ("by-uv", &[
        ("pyproject.toml", "[project]\ndependencies = [\"by_uv>=1\"]"),
        ("uv.lock", "version = 1\n\n[[package]]\nname = \"by-uv\"\nversion = \"VERSION\""),
    ]),
    ("by-pipenv", &[
        ("Pipfile", "[packages]\nby-pipenv = \"*\""),
        ("Pipfile.lock", "{\n \"default\": {\n  \"by-pipenv\": {\n   \"hashes\": [],\n   \"version\": \"==VERSION\"\n  }\n }\n}"),
    ]),
    ("pip-kit", &[("requirements.txt", "-r base.txt\npip-kit==VERSION \\\n  --hash=sha256:0a  # pinned")]),
    ("egg-kit", &[("requirements.txt", "git+https://github.com/acme/eggs.git@VERSION#egg=egg-kit")]),
    ("setup-kit", &[("setup.py", "setup(\n  name='app',\n  install_requires=[\n    'setup-kit==VERSION',\n  ],\n)")]),
    ("gem-kit", &[("Gemfile", "gem 'gem-kit', 'VERSION', require: false")]),
    ("by-bundler", &[("Gemfile.lock", "GEM\n  specs:\n    by-bundler (VERSION-x86_64-linux)\n      indirect (>= 1)\n    indirect (1.0.0)\n\nDEPENDENCIES\n  by-bundler (>= 1)")]),
    ("pom-kit", &[("pom.xml", "<project>\n<properties><kit.version>VERSION</kit.version></properties>\n<dependencies><dependency><groupId>com.acme</groupId>\n<artifactId>pom-kit</artifactId><version>${kit.version}</version></dependency></dependencies>\n</project>")]),
    ("module-kit", &[
        ("pom.xml", "<project>\n<modules><module>core</module></modules>\n<properties><v>VERSION</v></properties>\n</project>"),
        ("core/pom.xml", "<project>\n<parent><groupId>com.acme</groupId><artifactId>all</artifactId></parent>\n<dependencies><dependency><groupId>com.acme</groupId><artifactId>module-kit</artifactId><version>${v}</version></dependency></dependencies>\n</project>"),
    ]),
    ("groovy-kit", &[("build.gradle", "def versions = [\n  kit : 'VERSION',\n]\ndependencies {\n  implementation group: 'com.acme', name: 'groovy-kit', version: versions.kit\n}")]),
    ("kotlin-kit", &[
        ("build.gradle.kts", "dependencies {\n  implementation(\"com.acme:kotlin-kit:$kitVersion\")\n}"),
        ("gradle.properties", "kitVersion=VERSION"),
    ]),
    ("boot-plugin", &[("build.gradle", "plugins {\n  id 'org.example.boot' version 'VERSION'\n}")]),
    ("listed-kit", &[("gradle/libs.versions.toml", "[versions]\nkit = \"VERSION\"\n[libraries]\nkit = { module = \"com.acme:listed-kit\", version.ref = \"kit\" }")]),
    ("sbt-kit", &[("build.sbt", "val kitVersion = \"VERSION\"\nlibraryDependencies ++= Seq(\n  \"com.acme\" %% \"sbt-kit\" % kitVersion,\n)")]),
    ("Acme.Kit", &[("App.csproj", "<Project>\n<ItemGroup>\n<PackageReference Include=\"Acme.Kit\" Version=\"VERSION\" />\n</ItemGroup>\n</Project>")]),
    ("Acme.Central", &[
        ("App.csproj", "<Project>\n<ItemGroup><PackageReference Include=\"Acme.Central\" /></ItemGroup>\n</Project>"),
        ("Directory.Packages.props", "<Project>\n<ItemGroup><PackageVersion Include=\"Acme.Central\" Version=\"VERSION\" /></ItemGroup>\n</Project>"),
    ]),
    ("acme/php-kit", &[
        ("composer.json", r#"{"require": {"php": "^8.2", "acme/php-kit": ">=1"}}"#),
        ("composer.lock", "{\"packages\": [{\n  \"name\": \"acme/php-kit\",\n  \"version\": \"VERSION\"\n}]}"),
    ]),
    ("@acme/in-bom", &[("bom.json", r#"{"bomFormat": "CycloneDX", "components": [{"purl": "pkg:npm/%40acme/in-bom@VERSION"}]}"#)]),
    ("in-spdx", &[("app.spdx.json", r#"{"spdxVersion": "SPDX-2.3", "packages": [{"externalRefs": [{"referenceLocator": "pkg:maven/com.acme/in-spdx@VERSION"}]}]}"#)]),
    ("by-ssh module", &[("main.tf", "module \"a\" {\n  source = \"git@github.com:acme/by-ssh.git?ref=VERSION\"\n}")]),
    ("by-https module", &[("main.tf", "module \"a\" {\n  source = \"git::https://git.example.com/acme/modules.git//by-https?ref=VERSION\"\n}")]),
    ("by-sha module", &[("main.tf", "module \"a\" {\n  source = \"github.com/acme/modules//by-sha?ref=9f2c0e19f2c0e19f2c0e1\" # VERSION\n}")]),
    ("vpc module", &[("main.tf", "module \"a\" {\n  source  = \"acme/vpc/aws\"\n  version = \"VERSION\"\n}")]),
    ("by-terragrunt", &[("terragrunt.hcl", "terraform {\n  source = \"git::ssh://git@example.com/acme/by-terragrunt.git?ref=VERSION\"\n}")]),
    ("MySQL", &[("db.tf", "resource \"aws_db_instance\" \"a\" {\n  engine = \"mysql\"\n  engine_version = \"VERSION\"\n}")]),
    ("base-chart", &[("Chart.yaml", "name: app\nversion: 1.0.0\ndependencies:\n  - name: base-chart\n    version: VERSION")]),
    ("by-helmfile", &[("helmfile.yaml", "releases:\n  - name: {{ .Name }}\n    chart: acme/by-helmfile\n    version: VERSION")]),
    ("by-argo", &[("app.yaml", "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: one}\nspec:\n  source: {chart: by-argo, targetRevision: VERSION}")]),
    ("by-flux", &[("release.yaml", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: two}\nspec:\n  chart:\n    spec: {chart: by-flux, version: VERSION}")]),
    ("by-kustomize", &[("kustomization.yaml", "resources:\n  - ../base\n  - https://github.com/acme/bases//by-kustomize?ref=VERSION")]),
    ("acme/base-image", &[("Dockerfile", "ARG TAG=VERSION\nFROM --platform=linux/amd64 registry.example.com/acme/base-image:${TAG} AS build\nFROM build")]),
    ("ruby", &[(".ruby-version", "ruby-VERSION")]),
    ("elixir", &[(".tool-versions", "elixir VERSION")]),
    ("scan action", &[("action.yml", "runs:\n  steps:\n    - uses: acme/actions/scan@VERSION")]),
    ("acme/ship", &[("/.circleci/config.yml", "orbs:\n  ship: acme/ship@VERSION")]),
    ("by-gitlab", &[(".gitlab-ci.yml", "include:\n  - project: acme/ci\n    ref: VERSION\n    file: /by-gitlab.yml")]),
    ("Acme/templates", &[("azure-pipelines.yml", "resources:\n  repositories:\n    - {repository: t, name: Acme/templates, ref: refs/tags/VERSION}")]),
    ("Pipelines", &[("Jenkinsfile", "@Library('Pipelines@VERSION') _")]),
];

fn files(version: &str) -> String {
    let each = CASES.iter().enumerate().flat_map(|(n, (_, files))| files.iter().map(move |file| (n, file)));
    let file = |(n, (path, text)): (usize, &(&str, &str))| {
        let path = path.strip_prefix('/').map_or(format!("part{n}/{path}"), String::from);
        format!("--- {path}\n{}\n", text.replace("VERSION", version))
    };
    each.map(file).collect()
}

#[test]
fn every_format_gives_its_version_now_and_earlier() {
    let history = commit("app", "2025-01-10", &files("2.1.0")) + &commit("app", "2026-03-01", &files("2.4.0"));
    Company::new(&history).on_each_store(|w| {
        let mut wrong = Vec::new();
        for (name, _) in CASES {
            for (as_of, version, since) in
                [("2026-10-01", "2.4.0", "2026-03-01"), ("2025-06-01", "2.1.0", "2025-01-10")]
            {
                let asked = ask(w, &format!("uses {name}, version={version}, as_of={as_of}"));
                let starts: Vec<_> = asked.finding().role("user").map(|user| user.details["since"].clone()).collect();
                if starts != [since] || ask(w, &format!("uses {name}, as_of={as_of}")).names("user").len() != 1 {
                    wrong.push(format!("{name} on {as_of}: {}", asked.0.text));
                }
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
        ask(w, "uses indirect").is(wherefore_tools::Outcome::UnknownEntity);
    });
}

#[test]
fn a_broken_manifest_costs_only_itself_and_what_it_said_stands() {
    let sound = "--- package.json\n{\"dependencies\": {\"kit\": \"1.0.0\"}}\n--- Cargo.toml\n[dependencies]\ncrate-kit = \"1\"\n--- pom.xml\n<project/>";
    let broken = "--- package.json\n{\"dependencies\": {\"kit\": \n--- Cargo.toml\n[dependencies\n--- pom.xml\n<project><a></project>\n\
        --- build.gradle\nimplementation \"com.acme:lost:$nowhere\"\nimplementation 'com.acme:found:1.0'";
    let company = Company::new(&(commit("app", "2025-01-10", sound) + &commit("app", "2026-03-01", broken)));
    let place = wherefore_testkit::Place::embedded();
    let report = company.sync(&*place);
    let problems = report.sources.iter().flat_map(|source| &source.problems);
    let mut places: Vec<_> = problems.map(|problem| (problem.path.as_str(), problem.line.is_some())).collect();
    places.sort();
    assert_eq!(places, [("Cargo.toml", true), ("build.gradle", true), ("package.json", true), ("pom.xml", true)]);
    for name in ["kit", "crate-kit", "lost", "found"] {
        ask(&*place, &format!("uses {name}")).gives("user", &["app"]).says("could not be read whole, and may say more");
    }
}
