use crate::support::{Files, Printed, read};

fn entity(kind: &str, name: &str, rest: &str) -> String {
    format!("---\napiVersion: backstage.io/v1alpha1\nkind: {kind}\nmetadata:\n  name: {name}\n{rest}\n")
}

#[test]
fn a_component_has_its_owner_attributes_and_links() {
    let rest = "  title: The Ledger
  labels: {tier: 1.10}
  annotations:
    example.com/sla: \"99.9\"
  links:
    - {url: 'https://wiki.example.com/ledger', title: Runbook}
spec:
  type: service
  owner: Group:default/Team-Atlas
  system: payments
  dependsOn: [resource:ledger-db, Component:default/auth]
  dependencyOf: [component:reports]
  providesApis: [ledger]
  consumesApis: [rates]";
    let reading = read("org/all.yaml", entity("Component", "ledger", rest));
    reading.assert_has(&[
        r#"service:ledger DEFINED "ledger" type=service"#,
        r#"service:ledger NAMED "The Ledger" as=alias"#,
        r#"service:ledger ATTRIBUTE "1.10" name=tier"#,
        r#"service:ledger ATTRIBUTE "99.9" name=sla"#,
        r#"service:ledger ATTRIBUTE "https://wiki.example.com/ledger" name=runbook"#,
        "team:team-atlas OWNS service:ledger",
        "service:ledger PART_OF service:system/payments",
        "service:ledger DEPENDS_ON service:resource/ledger-db",
        "service:ledger DEPENDS_ON service:auth",
        "service:reports DEPENDS_ON service:ledger",
        "service:api/ledger DEPENDS_ON service:ledger",
        "service:ledger DEPENDS_ON service:api/rates",
        r#"service:auth NAMED "auth""#,
    ]);
    assert_eq!(reading.lines_of("DEFINED").len(), 1);
}

#[test]
fn membership_and_hierarchy_are_read_from_either_side() {
    let group = "spec:\n  profile: {displayName: Atlas}\n  parent: eng\n  children: [maps]\n  members: [Grace]";
    let user = "spec:\n  profile: {displayName: Ada Obi, email: ada@example.com}\n  memberOf: [atlas]";
    read("org.yml", entity("Group", "atlas", group) + &entity("User", "ada", user)).assert_has(&[
        r#"team:atlas DEFINED "Atlas""#,
        "team:atlas PART_OF team:eng",
        "team:maps PART_OF team:atlas",
        "person:@grace MEMBER_OF team:atlas",
        "person:@ada MEMBER_OF team:atlas",
        r#"person:@ada DEFINED "Ada Obi""#,
        "person:@ada SAME_AS person:ada@example.com reason=the address of a catalogue user",
    ]);
}

#[test]
fn placeholders_own_nothing() {
    for owner in ["group:default/unspecified", "TBD", "team-TEAM-NAME", "''", "${{ values.owner }}"] {
        let reading = read("a.yaml", entity("Component", "a", &format!("spec:\n  owner: {owner}")));
        assert_eq!((reading.lines_of("DEFINED").len(), reading.lines_of("OWNS")), (1, vec![]), "{owner}");
    }
}

#[test]
fn empty_documents_and_annotations_as_a_list_cost_nothing() {
    let text = entity("Component", "no", "  annotations:\n    - example.com/sla: gold") + &entity("API", "b", "---");
    let reading = read("catalog.yaml", text);
    reading.assert_has(&[
        r#"service:no DEFINED "no" type=service"#,
        r#"service:no ATTRIBUTE "gold" name=sla"#,
        r#"service:api/b DEFINED "b" type=api"#,
    ]);
    assert_eq!(reading.problem_lines(), ["6: `annotations` should be a map of names to values"]);
}

#[test]
fn unquoted_text_costs_only_its_line() {
    let rest =
        "  description: Queues: a second look\n  annotations:\n    slack.com/group: @atlas\nspec:\n  owner: atlas";
    let reading = read("a.yaml", entity("Component", "a", rest));
    reading.assert_has(&["team:atlas OWNS service:a"]);
    assert_eq!(reading.problems.iter().filter_map(|problem| problem.line).collect::<Vec<_>>(), [6, 8]);
}

#[test]
fn a_broken_document_costs_only_itself() {
    let broken = entity("Component", "a", "  owner: a: b");
    let reading = read("a.yaml", broken.clone() + &entity("Component", "b", ""));
    reading.assert_has(&[r#"service:b DEFINED "b" type=service"#]);
    assert_eq!((reading.problems.len(), reading.problems[0].line, reading.unreadable), (1, Some(6), false));
    assert!(read("a.yaml", broken).unreadable);
}

#[test]
fn an_entity_that_is_left_out_is_reported_unless_its_kind_is_not_ours() {
    for (kind, name, problems) in [("Compnent", "a", 1), ("Component", "", 1), ("Location", "a", 0)] {
        let reading = read("a.yaml", entity(kind, name, ""));
        assert_eq!((reading.claims.len(), reading.problems.len()), (0, problems), "{kind}");
    }
}

#[test]
fn one_name_in_two_namespaces_is_two_things() {
    let in_eu = entity("Component", "api", "  namespace: eu\nspec:\n  owner: a");
    let in_us = entity("Component", "api", "  namespace: us\nspec:\n  owner: b");
    assert_eq!(read("x.yaml", &in_eu).lines_of("OWNS"), ["team:a@eu OWNS service:api@eu"]);
    let both = read("x.yaml", in_eu + &in_us).lines_of("OWNS");
    assert_eq!(both, ["team:a@eu OWNS service:eu/api", "team:b@us OWNS service:us/api"]);
}

#[test]
fn code_is_beside_the_descriptor_or_where_an_annotation_says() {
    let slug = |slug: &str| format!("  annotations:\n    github.com/project-slug: {slug}");
    let location = "  annotations:\n    backstage.io/source-location: url:https://github.com/o/mono/tree/main/svc/a/";
    for (path, rest, expected) in [
        ("catalog-info.yaml", "", Some("repository:src")),
        ("catalog-info.yaml", &slug("o/renamed"), Some("repository:src")),
        ("services/x/catalog-info.yaml", "", Some("repository:src folder=services/x")),
        ("services/x/catalog-info.yaml", &slug("o/mono"), Some("repository:src folder=services/x")),
        ("components/a/catalog-info.yaml", &slug("o/a"), Some("repository:o/a")),
        ("catalogs/all.yaml", &slug("O/Elsewhere"), Some("repository:o/elsewhere")),
        ("catalogs/all.yaml", location, Some("repository:o/mono folder=svc/a")),
        ("org/a.yaml", "", None),
    ] {
        let expected = Vec::from_iter(expected.map(|place| format!("service:a CODE_IN {place}")));
        assert_eq!(read(path, entity("Component", "a", rest)).lines_of("CODE_IN"), expected, "{path} {rest}");
    }
}

#[test]
fn a_file_over_the_limit_names_the_setting() {
    let mut files = Files::default().with("a.yaml", entity("Component", "a", ""));
    files.settings.limits.document_bytes = 10;
    let reading = files.read("a.yaml");
    assert!(reading.unreadable && reading.problem_lines()[0].contains("limits.document_bytes"));
}

#[test]
fn other_yaml_says_nothing() {
    for text in ["name: ci\non: [push", "metadata:\n  annotations:\n    backstage.io/kubernetes-id: a", ""] {
        let reading = read("x.yaml", text);
        assert!(reading.claims.is_empty() && reading.problems.is_empty(), "{text}");
    }
}

#[test]
fn a_value_that_starts_with_an_angle_bracket_is_kept_unless_it_is_a_blank_to_fill_in() {
    let kept = ["<b>Old</b> ledger", "<p>Books</p>", "<200 ms", "<beta> Keeps the books"].map(|value| (value, true));
    let blanks = ["<description>", "<what it does>", "<org>/<repo>", "<<name>>", "<p>{{ text }}</p>"];
    for (value, is_kept) in kept.into_iter().chain(blanks.map(|value| (value, false))) {
        let in_catalogue = read("a.yaml", entity("Component", "a", &format!("  description: '{value}'")));
        let in_table = read("services.csv", format!("service,owner,sla\na,atlas,{value}"));
        for (reading, name) in [(in_catalogue, "name=description"), (in_table, "name=sla")] {
            assert_eq!(reading.lines_of("ATTRIBUTE").iter().any(|line| line.contains(name)), is_kept, "{value}");
        }
    }
}
