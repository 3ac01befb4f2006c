//! Calls, databases, queues and deployments, from settings as they are really written.

use wherefore_testkit::Company;

use super::{super::support::*, commit};

/// Each names `tax-rates`, from a repository of its own.
#[rustfmt::skip]
const CALLERS: &[(&str, &str)] = &[
    ("charts/app/values.yaml", "env:\n  RATES: http://tax-rates-{{ .Values.env }}.svc.example.internal"),
    ("src/main/resources/application.yaml", "rates:\n  url: ${TAX_RATES_URL:http://localhost:4000}"),
    ("conf/application.conf", "rates {\n  host = \"tax-rates.prod\"\n}"),
    ("appsettings.json", r#"{"TaxRatesApi": {"BaseUrl": "https://localhost:5001"}}"#),
    (".env.example", "TAX_RATES_API_URL=\nSECRET_KEY=hunter2"),
    ("app/settings.py", "RATES = os.getenv(\"TAX_RATES_HOST\", \"localhost\")"),
    ("src/config.ts", "export default {\n  rates: {\n    url: get('TAX_RATES_API_URL', 'http://localhost:80'),\n  },\n}"),
    ("values-production.yaml", "extraEnv:\n  - name: TAX_RATES_BEARER_TOKEN\n    valueFrom: {secretKeyRef: {name: token, key: a}}"),
];

#[test]
fn each_kind_of_settings_gives_a_call_while_it_says_so() {
    let mut history = commit("tax-rates", "2024-01-01", "--- main.go\npackage main");
    for (n, (path, text)) in CALLERS.iter().enumerate() {
        history += &commit(
            &format!("caller{n}"),
            "2024-01-01",
            "--- main.go\npackage main\n--- charts/app/Chart.yaml\nname: app",
        );
        history += &commit(&format!("caller{n}"), "2025-01-01", &format!("--- {path}\n{text}"));
    }
    history += &commit("caller0", "2026-01-01", "--- charts/app/values.yaml\nenv: {}");
    let names: Vec<String> = (0..CALLERS.len()).map(|n| format!("caller{n}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    Company::new(&history).on_each_store(|w| {
        ask(w, "impact tax-rates, through=runtime").gives("dependent", &names[1..]);
        ask(w, "impact tax-rates, through=runtime, as_of=2025-06-01").gives("dependent", &names);
        ask(w, "impact tax-rates, as_of=2024-06-01").gives("dependent", &[]);
    });
}

const APPLICATIONS: &str = "--- apps/values-production.yaml
applications:
  - name: ledger
    helmValues:
      replicaCount: 6
      extraEnv:
        - {name: RATES_URL, value: 'http://tax-rates'}
        - {name: EVENTS_TOPIC, value: 'payments-{{ .Values.env }}'}
        - {name: KAFKA_BROKERS, value: 'a.example.com:9092'}
        - name: DATABASE_URL
          valueFrom: {secretKeyRef: {name: ledger-postgres, key: url}}
  - name: mailer
    helmValues:
      extraEnv:
        - {name: IN_QUEUE_NAME, value: payments}
        - {name: MAILGUN_API_KEY, valueFrom: {secretKeyRef: {name: mail, key: a}}}
  - name: tax-rates
    helmValues: {replicaCount: 2}
--- deploy.sh
true";

const ON_A_LAPTOP: &str = "--- Gemfile
gem 'rails'
--- app.rb
puts 1
--- docker-compose.yml
services:
  ledger-app: {build: ., depends_on: [db, mailer, stub]}
  ledger-worker: {build: ., depends_on: [db]}
  db: {image: 'mysql:8'}
  stub: {image: wiremock/wiremock}";

#[test]
fn production_settings_say_what_runs_and_a_laptops_stand_in_only_for_want_of_them() {
    let tag = |day: &str, tag: &str| {
        commit("deployments", day, &format!("--- image-tags/production/ledger\nimage_tag: {tag}"))
    };
    let commits = [
        commit("ledger", "2024-01-01", ON_A_LAPTOP),
        commit("deployments", "2025-01-01", APPLICATIONS),
        tag("2025-02-01", "v7"),
        tag("2025-03-01", "v8"),
    ];
    let history =
        commits.concat().replace("deployments 2025-01-01 Ada Obi <ada@", "deployments 2025-01-01 Bo Lind <bo@");
    Company::new(&history).on_each_store(|w| {
        ask(w, "list kind=service").gives("match", &["deployments", "ledger", "mailer", "tax-rates"]);
        ask(w, "dependencies ledger").gives("dependency", &["payments", "tax-rates", "Kafka", "PostgreSQL"]);
        ask(w, "dependencies ledger-worker, type=database").gives("dependency", &["PostgreSQL"]);
        ask(w, "dependencies ledger, as_of=2024-06-01")
            .gives("dependency", &["mailer", "MySQL"])
            .says("in development");
        ask(w, "dependencies mailer, type=provider").gives("dependency", &["Mailgun"]);
        ask(w, "impact payments").gives("dependent", &["ledger", "mailer"]);
        ask(w, "impact postgres").gives("dependent", &["ledger"]);
        ask(w, "impact mailer").gives("dependent", &[]);
        ask(w, "impact mailer, through=development").gives("dependent", &["ledger"]);
        ask(w, "attribute ledger, name=replicas").value("value", "6");
        ask(w, "experts ledger").gives("expert", &["Ada Obi"]);
        ask(w, "deployments ledger, environment=prod").value("date", "2025-03-01").says("v8").says("Before that: v7");
        ask(w, "deployments ledger, as_of=2025-02-15").detail("deployment", "ledger", "version", "v7");
        ask(w, "deployments ledger, environment=staging").lacks("deployment");
    });
}

fn workload(name: &str, more: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}}}\nspec:\n  template:\n    spec:\n      containers:\n        - image: acme/{name}:1\n          {more}\n"
    )
}

#[test]
fn config_maps_extends_and_traces_give_calls_across_files() {
    let map = |host: &str| {
        format!(
            "--- maps/kiln.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: shared}}\ndata:\n  A_URL: http://{host}:80\n  B_URL: http://hopper:80\n"
        )
    };
    let files = [
        format!("--- k8s/kiln.yaml\n{}", workload("kiln", "envFrom: [{configMapRef: {name: shared}}]")),
        format!("--- k8s/wheel.yaml\n{}", workload("wheel", "env: [{name: B, valueFrom: {configMapKeyRef: {name: shared, key: B_URL}}}]")),
        "--- base.yml\nservices:\n  base: {depends_on: [hopper]}\n--- compose.yaml\nservices:
  glaze: {image: acme/glaze}
  slip: {image: acme/slip}
  hopper: {image: acme/hopper}
  day: {image: acme/day, depends_on: [hopper], environment: {A_URL: 'http://glaze:80'}}
  night:
    extends: day
    environment: {A_URL: 'http://slip:80'}
  alone:
    extends: {service: day}
    depends_on: !reset []
  far: {extends: {file: base.yml, service: base}, network_mode: 'service:glaze', volumes_from: ['slip:ro']}\n".into(),
        "--- service-graph.json\n{\"data\": {\"resultType\": \"vector\", \"result\": [{\"metric\": {\"client\": \"glaze\", \"server\": \"slip\"}}]}}\n".into(),
        "--- dependencies.json\n{\"data\": [{\"parent\": \"slip\", \"child\": \"hopper\", \"callCount\": 3}]}\n".into(),
        map("glaze"),
    ];
    Company::new(&(commit("works", "2025-01-01", &files.concat()) + &commit("works", "2026-01-01", &map("slip"))))
        .on_each_store(|w| {
            let cases: [(&str, &[&str]); 8] = [
                ("kiln", &["hopper", "slip"]),
                ("kiln, as_of=2025-06-01", &["glaze", "hopper"]),
                ("wheel", &["hopper"]),
                ("night", &["hopper", "slip"]),
                ("alone", &["glaze"]),
                ("far", &["glaze", "hopper", "slip"]),
                ("glaze", &["slip"]),
                ("slip", &["hopper"]),
            ];
            for (subject, needs) in cases {
                ask(w, &format!("dependencies {subject}")).gives("dependency", needs);
            }
        });
}

#[test]
fn a_workload_is_the_folder_of_its_name_and_a_change_counts_from_its_merge() {
    let files = format!(
        "--- k8s/kiln.yaml\n{}--- src/kiln/go.mod\nmodule kiln\ngo 1.22\n--- src/kiln/main.go\npackage main",
        workload("kiln", "")
    );
    let company = Company::new(&commit("works", "2026-08-01", &files));
    let git = |args: &[&str]| wherefore_testkit::git(&company.folder().join("works"), args);
    git(&["checkout", "-qb", "heat"]);
    company.apply(&commit("works", "2026-09-01", "Raise the heat\n--- src/kiln/heat.go\npackage main"));
    git(&["checkout", "-q", "main"]);
    git(&["merge", "-q", "--no-ff", "-m", "Merge", "heat"]);
    company.on_each_store(|w| {
        ask(w, "attribute kiln, name=go").value("value", "1.22");
        ask(w, "experts kiln").detail("expert", "Ada Obi", "last_active", "2026-09-01");
        ask(w, "changes kiln, from=2026-10-15").says("Raise the heat");
    });
}

#[test]
fn work_that_a_table_counts_for_a_project_reaches_its_services() {
    let files = "=== tables\n--- services.csv\nname,owner\nkiln,Wren\n--- project_services.csv\nproject,service\nfiring,kiln\n\
        --- contributions.csv\nperson,project,commits,last_touch\nAda Obi,firing,14,2026-01-15\nBo Lind,firing,6,2026-09-28";
    Company::new(files).on_each_store(|w| {
        ask(w, "experts kiln").gives("recommended", &["Bo Lind"]).detail("top_contributor", "Ada Obi", "commits", 14);
    });
}

#[test]
fn a_catalogue_is_compared_with_the_settings() {
    let entry = |name: &str, needs: &str| {
        format!(
            "--- {name}/catalog-info.yaml\napiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {{name: {name}}}\nspec: {{owner: atlas, dependsOn: [{needs}]}}\n"
        )
    };
    let settings = |host: &str| format!("--- ledger/config.yaml\nurl: http://{host}:8080\n");
    let first = [entry("ledger", "rates"), entry("rates", ""), entry("quotes", ""), settings("rates")].concat();
    Company::new(&(commit("mono", "2025-01-01", &first) + &commit("mono", "2026-02-01", &settings("quotes"))))
        .on_each_store(|w| {
            ask(w, "health check=undeclared_dependency").says("ledger (calls quotes since 2026-02-01)");
            ask(w, "health check=unseen_dependency").says("ledger (declares rates, not seen since 2026-02-01)");
            ask(w, "health as_of=2025-06-01").value("undeclared_dependency", 0).value("unseen_dependency", 0);
        });
}
