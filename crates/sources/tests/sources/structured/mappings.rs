use wherefore_sources::{Reading, Settings};

use crate::support::{Files, Printed, read};

fn mapped(settings: &str, path: &str, text: &str) -> Reading<'static> {
    let mut files = Files::default().with(path, text);
    files.settings = toml::from_str(settings).unwrap();
    files.read(path)
}

#[test]
fn a_json_file_for_each_service() {
    let settings = r#"[[mapping]]
files = "environments/*.json"
kind = "services"
columns = { name = "$file", team = "environments.access.group", business_unit = "tags.business-unit" }
values = { tier = "2" }"#;
    let text = r#"{
  "environments": [{"access": [{"group": "sre"}, {"group": "dba"}]}, {"access": [{"group": "sre"}]}],
  "tags": {"business-unit": "Legal"}
}"#;
    let reading = mapped(settings, "infra/environments/apex.json", text);
    assert_eq!(reading.lines_of("OWNS"), ["team:sre OWNS service:apex", "team:dba OWNS service:apex"]);
    reading.assert_has(&[
        r#"service:apex DEFINED "apex""#,
        r#"service:apex ATTRIBUTE "Legal" name=business_unit"#,
        r#"service:apex ATTRIBUTE "2" name=tier"#,
    ]);
    assert_eq!(mapped(&settings.replace("environments/", "src/"), "apex.json", text).lines(), reading.lines());
    assert!(mapped(settings, "other/apex.json", text).claims.is_empty());
}

#[test]
fn a_yaml_map_or_list_of_rows() {
    let settings = |rows: &str, name: &str| {
        format!(
            "mapping = [{{files = '*.yml', kind = 'teams', rows = '{rows}', columns = {{name = '{name}', members = 'crew'}}}}]"
        )
    };
    for (settings, text) in [
        (settings("org.teams.*", "$key"), "org:\n  teams:\n    atlas:\n      crew: [ada]"),
        (settings("teams", "id"), "teams:\n  - id: atlas\n    crew: ada"),
    ] {
        mapped(&settings, "x.yml", text).assert_has(&["person:@ada MEMBER_OF team:atlas"]);
    }
    let lost = mapped(&settings("squads", "id"), "x.yml", "teams: [{id: atlas}]");
    assert!(lost.problem_lines()[0].contains("finds nothing"));
}

#[test]
fn an_unknown_table_is_reported_with_a_mapping_that_reads_it() {
    let advised = |path: &str, text: &str| {
        let advice = read(path, text).problem_lines().remove(0);
        advice[advice.find("mapping = ").unwrap()..advice.rfind("}]").unwrap() + 2].to_string()
    };
    let rota = "On call,Start,End\nada,2025-01-06,2025-01-12";
    mapped(&advised("rota.csv", rota).replace("NAME", "Atlas"), "rota.csv", rota)
        .assert_has(&["person:@ada ON_CALL_FOR team:atlas [2025-01-06, 2025-01-13)"]);
    let text = "Dienst,Owner\nledger,atlas";
    let settings = &advised("dienste.csv", text);
    mapped(settings, "dienste.csv", text).assert_has(&["team:atlas OWNS service:ledger"]);
    let ignored = mapped(&settings.replace("services", "ignore"), "dienste.csv", text);
    assert!(ignored.claims.is_empty() && ignored.problems.is_empty());
}

#[test]
fn a_mistake_in_a_mapping_is_named() {
    for (columns, cause) in [
        ("{person = 'Wer', team = 'Gruppe'}", "the column \"Gruppe\""),
        ("{persn = 'Wer'}", "sets `persn`; the fields of memberships are person, "),
        ("{person = 'Wer'}", "needs `team`"),
    ] {
        let settings = format!("mapping = [{{files = 'x.csv', kind = 'memberships', columns = {columns}}}]");
        let problems = mapped(&settings, "x.csv", "Wer,Wo\nada,atlas").problem_lines();
        assert!(problems[0].contains(cause), "{problems:?}");
    }
    assert!(toml::from_str::<Settings>("mapping = [{files = 'x', kind = 'people', colums = {}}]").is_err());
}
