use crate::support::{Files, Printed, read};

#[test]
fn compose_dependencies_come_from_lists_maps_merges_and_overlays() {
    let text = "x-base: &base
  depends_on:
    db: {condition: service_healthy}
services:
  ledger:
    <<: *base
    build: ../services/ledger
    environment:
      - RATES_URL=http://rates:8080/v1
      - AUTH_URL=http://auth-api/
  rates:
    image: rates:1
    depends_on: [db]
  db:
    image: postgres:16
";
    let reading = read("deploy/compose.yaml", text);
    let expected = [
        "service:ledger DEPENDS_ON service:src/db",
        "service:ledger DEPENDS_ON service:rates observed",
        "service:rates DEPENDS_ON service:src/db",
    ];
    assert_eq!(reading.lines_of("DEPENDS_ON"), expected);
    reading.assert_has(&[
        "service:ledger CODE_IN repository:src folder=services/ledger",
        r#"service:ledger NAMES_HOST "auth-api" type=internal observed"#,
        r#"service:src/db DEFINED "db" type=database observed"#,
    ]);
    let overlay = read("docker-compose.prod.yml", "services:\n  rates:\n    depends_on: !override [db]\n");
    assert_eq!(overlay.lines_of("DEPENDS_ON"), expected[2..]);
    assert!(overlay.lines_of("DEFINED").is_empty());
}

#[test]
fn a_compose_service_built_from_a_component_is_that_component() {
    let files = Files::default()
        .with("catalog-info.yaml", "kind: Component\nmetadata: {name: ledger}")
        .with("compose.yml", "services:\n  app:\n    build: .\n    depends_on: [rates]\n");
    files.read("compose.yml").assert_has(&["service:ledger DEPENDS_ON service:rates"]);
}

const MANIFESTS: &str = "apiVersion: apps/v1
kind: Deployment
metadata: {name: ledger}
spec:
  template:
    metadata: {labels: {app: books}}
    spec:
      containers:
        - image: ledger:1
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - name: DATABASE_URL
              value: postgres://ledger:hunter2@ledger-db.data.svc.cluster.local:5432/books
            - {name: CARDS, value: 'https://api.vendor.com'}
            - {name: SELF_URL, value: 'http://ledger-svc'}
---
apiVersion: v1
kind: Service
metadata: {name: ledger-svc}
spec: {selector: {app: books}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  RATES_HOST: rates
  MODE: fast
";

#[test]
fn a_workload_names_the_hosts_in_its_environment_and_no_password() {
    let reading = read("k8s/ledger.yaml", MANIFESTS);
    let hosts = [
        r#"service:ledger NAMES_HOST "books" role=database type=database observed"#,
        r#"service:ledger NAMES_HOST "ledger-db" role=database type=internal observed"#,
        r#"service:ledger NAMES_HOST "rates" observed"#,
        r#"repository:src NAMES_HOST "rates" name=settings#RATES_HOST observed"#,
    ];
    assert_eq!(reading.lines_of("NAMES_HOST"), hosts);
    reading.assert_has(&[r#"service:ledger NAMED "ledger-svc" as=alias"#]);
    assert!(!format!("{:?}", reading.claims).contains("hunter2"));
}

#[test]
fn chart_templates_are_no_problem() {
    let reading = read("chart/templates/a.yaml", "{{- if .Values.on }}\napiVersion: v1\nkind: Service\n{{- end }}\n");
    assert!(reading.claims.is_empty() && reading.problems.is_empty());
}

#[test]
fn values_and_configuration_belong_to_their_service() {
    let values =
        "image: {repository: 'reg:5000/x'}\ningress: {host: web-shop.example.com}\nrates:\n  host: rates.prod\n";
    for (path, text, service) in [
        ("helm/x/values-prod.yaml", values, "service:ledger"),
        ("services/billing/config/app.toml", "# url = \"http://old\"\nurl = \"http://rates:80\"", "service:billing"),
        ("src/application.properties", "rates.url=http://rates", "repository:src"),
        ("appsettings.json", r#"{"Main": "Password=hunter2;Server=rates", "Own": "localhost:80"}"#, "repository:src"),
    ] {
        let reading = Files::default().with("helm/x/Chart.yaml", "name: ledger").with(path, text).read(path);
        assert_eq!(reading.lines_of("NAMES_HOST"), [format!("{service} NAMES_HOST \"rates\" observed")], "{path}");
        assert!(!format!("{:?}", reading.claims).contains("hunter2"));
    }
}
