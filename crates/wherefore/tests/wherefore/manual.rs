//! The docs: reference pages are what the program says, and examples do what they show.

use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use crate::sealed::{Ran, Sealed};

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = docs
        .filter(|path| path.is_file())
        .chain(["README.md", "ARCHITECTURE.md", "CHANGELOG.md"].map(|name| root().join(name)));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("\n```{language}\n")).skip(1).filter_map(|rest| rest.split("```").next()).collect()
}

/// `INSTA_UPDATE=always` rewrites the page, as it does the other snapshots.
fn assert_pinned(page: &str, content: &str) {
    let path = root().join("docs").join(page);
    if std::env::var("INSTA_UPDATE").as_deref() == Ok("always") {
        fs::write(&path, content).unwrap();
    }
    let pinned = fs::read_to_string(path).unwrap_or_default();
    let difference = pinned.lines().zip(content.lines()).find(|(old, new)| old != new);
    assert!(
        pinned == content,
        "docs/{page} differs, first at {difference:?}; if that is meant, run with INSTA_UPDATE=always"
    );
}

#[test]
fn the_command_reference_is_the_program_s_help() {
    fn describe(sealed: &Sealed, command: &[&str], page: &mut String) {
        let help =
            Ran::of(sealed.command(&[command, &["--help"]].concat()).env_remove("WHEREFORE_NOW"), "").exits(0).out;
        let own: Vec<&str> =
            help.split("\n\n").filter(|part| command.is_empty() || !part.starts_with("For every command")).collect();
        let lines: Vec<&str> = own.iter().flat_map(|part| part.lines().chain([""])).map(str::trim_end).collect();
        let heading = "#".repeat(command.len().max(1) + 1);
        write!(
            page,
            "\n{heading} {}\n\n```text\n{}```\n",
            [&["wherefore"], command].concat().join(" "),
            lines.join("\n")
        )
        .unwrap();
        let listed = own.iter().filter_map(|part| part.strip_prefix("Commands:\n")).flat_map(str::lines);
        for name in listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
            describe(sealed, &[command, &[name]].concat(), page);
        }
    }
    let mut page = String::from(
        "# Commands\n\nThis page is the program's own help. Results go to stdout; progress and errors to stderr.\n",
    );
    describe(&Sealed::new(""), &[], &mut page);
    assert_pinned("cli.md", &page);
}

#[test]
fn the_tool_reference_is_the_catalogue() {
    let mut page = String::from(
        "# Tools\n\nEvery question becomes a plan over these. Run one with `wherefore tool NAME key=value`, over [REST](rest.md) or over\n\
         [MCP](mcp.md). `focus` names the role or value that is wanted. This page is made from the catalogue.\n",
    );
    for tool in Sealed::new("").json(&["tool"])["tools"].as_array().unwrap() {
        let (name, description) = (tool["name"].as_str().unwrap(), tool["description"].as_str().unwrap());
        write!(page, "\n## {name}\n\n{description}\n\n| Argument | Is |\n|---|---|\n").unwrap();
        for (key, property) in tool["input_schema"]["properties"].as_object().unwrap() {
            let is_required =
                tool["input_schema"]["required"].as_array().is_some_and(|all| all.iter().any(|name| name == key));
            let options = property["enum"]
                .as_array()
                .map(|all| all.iter().map(|option| format!("`{}`", option.as_str().unwrap())));
            let options = options.map(|options| format!("One of {}.", options.collect::<Vec<_>>().join(", ")));
            let about =
                property["description"].as_str().filter(|_| key != "focus").map(|about| about.replace('\n', " "));
            let parts: Vec<String> =
                about.into_iter().chain(options).chain(is_required.then(|| "Required.".into())).collect();
            writeln!(page, "| `{key}` | {} |", parts.join(" ")).unwrap();
        }
    }
    assert_pinned("tools.md", &page);
}

/// A line of the docs, with `wherefore` standing for the program under test.
fn in_shell(sealed: &Sealed, line: &str) -> Ran {
    sealed.in_shell(&format!("wherefore() {{ \"$0\" \"$@\"; }}; {line}"), &[], "")
}

#[test]
fn transcripts_are_what_the_example_company_answers() {
    let sealed = Sealed::new("");
    in_shell(&sealed, "wherefore demo --write example && wherefore sync example").exits(0);
    let mut count = 0;
    for (path, page) in pages() {
        for exchange in
            blocks(&page, "console").into_iter().flat_map(|block| block.strip_prefix("$ ").unwrap().split("\n$ "))
        {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let (ran, mut seen) = (in_shell(&sealed, command), 0);
            // A line of three dots stands for lines that are left out.
            for stretch in shown.split("\n...").map(str::trim) {
                let place = ran.out[seen..].find(stretch).filter(|_| ran.code < 2);
                seen += place.unwrap_or_else(|| {
                    panic!("{}: {command} doesn't print:\n{stretch}\nbut:\n{}{}", path.display(), ran.out, ran.err)
                });
            }
            count += 1;
        }
    }
    assert!(count > 1);
}

#[test]
fn commands_and_settings_in_the_docs_exist() {
    let (sealed, mut count) = (Sealed::new(""), 0);
    for (path, page) in pages() {
        for line in blocks(&page, "sh").into_iter().flat_map(str::lines).filter(|line| line.starts_with("wherefore ")) {
            let command =
                [" #", " >", " |", " \\", " &"].iter().fold(line, |line, end| line.split(end).next().unwrap());
            let ran = in_shell(&sealed, &format!("{command} --help"));
            assert_eq!(ran.code, 0, "{}: {line}\n{}", path.display(), ran.err);
            count += 1;
        }
        for settings in blocks(&page, "toml") {
            fs::write(sealed.home().join("settings.toml"), settings).unwrap();
            let ran = in_shell(&sealed, "wherefore tool --config ~/settings.toml");
            assert_eq!(ran.code, 0, "{}: {}", path.display(), ran.err);
        }
    }
    assert!(count > 20);
}

#[test]
fn links_between_pages_lead_somewhere() {
    for (path, page) in pages() {
        let prose: String = page.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        for target in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|target| !target.contains("://"))
        {
            assert!(path.parent().unwrap().join(target).exists(), "{}: {target}", path.display());
        }
    }
}
