//! One service is one thing, whatever it is called, and is not gone while something names it.

use wherefore_testkit::Company;
use wherefore_tools::Outcome;

use super::{super::support::*, commit};

#[test]
fn a_service_answers_to_what_people_call_it() {
    let readme = "--- main.go\npackage main\n--- .go-version\n1.22.3\n--- go.mod\nmodule x\ngo 1.21\n--- README.md\n# Pricing Engine\n\n[![ci](a.svg)](b)\n\n\
        The Pricing Quote Engine (PQE) works out [what things\ncost](docs/cost.md).\n\n## Running\n--- CODEOWNERS\n* @acme/acme-search";
    let commits = [
        commit("acme-pricing-api", "2025-01-01", readme),
        commit(
            "acme-order-routing-service",
            "2025-01-01",
            "--- main.go\npackage main\n--- CODEOWNERS\n* @acme/acme-orders\n--- config.yaml\nDB_NAME: order_routing",
        ),
        commit("acme-stock-api", "2025-01-01", "--- main.go\npackage main\n--- CODEOWNERS\n* @acme/acme-stock"),
        commit("acme-stock-service", "2025-01-01", "--- main.go\npackage main"),
    ];
    Company::new(&commits.concat()).on_each_store(|w| {
        for name in ["the pricing API", "pricing", "pricing service", "Pricing Engine", "PQE"] {
            ask(w, &format!("owners {name}")).gives("owner", &["acme-search"]);
        }
        for name in ["ORS", "order routing"] {
            ask(w, &format!("owners {name}"))
                .gives("owner", &["acme-orders"])
                .says("was read as acme-order-routing-service");
        }
        ask(w, "impact order_routing database").gives("dependent", &["acme-order-routing-service"]);
        ask(w, "owned_by the search team").gives("owned", &["acme-pricing-api"]);
        ask(w, "owners stock API").gives("owner", &["acme-stock"]);
        ask(w, "dependencies stock app").is(Outcome::Ambiguous);
        ask(w, "owners routing").is(Outcome::UnknownEntity);
        ask(w, "attribute pricing, name=description")
            .value("value", "The Pricing Quote Engine (PQE) works out what things cost.");
        ask(w, "attribute pricing, name=go").value("value", "1.22.3");
    });
}

#[test]
fn only_what_a_readable_file_dropped_and_nothing_names_is_removed() {
    let entry = |name: &str, needs: &str| {
        format!(
            "--- {name}.yaml\napiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {{name: {name}}}\nspec: {{owner: atlas, dependsOn: [{needs}]}}\n"
        )
    };
    let stack = "--- stack.yml\nservices:\n  glaze: {image: a, depends_on: [slip]}\n  slip: {image: b}\n";
    let workload = "--- wheel.yaml\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: wheel}\nspec: {template: {spec: {containers: [{image: a}]}}}\n";
    let first = [&*entry("kiln", "cluster"), &entry("cluster", ""), &entry("hopper", ""), stack, workload].concat();
    let second = format!("--- cluster.yaml deleted\n--- hopper.yaml deleted\n{stack}  - [\n{workload}{{{{- end }}}}");
    Company::new(&(commit("works", "2025-01-01", &first) + &commit("works", "2026-01-01", &second))).on_each_store(
        |w| {
            ask(w, "impact cluster").gives("dependent", &["kiln"]);
            ask(w, "impact hopper").value("removed", "2026-01-01");
            ask(w, "list kind=service").gives("match", &["glaze", "kiln", "slip", "wheel"]);
        },
    );
}

#[test]
fn a_host_or_a_mock_without_the_organisation_s_prefix_is_its_service() {
    let service = |name: &str, more: &str| {
        commit(
            name,
            "2025-01-01",
            &format!("--- main.go\npackage main\n--- go.mod\nmodule {name}\n--- CODEOWNERS\n* @acme/shop\n{more}"),
        )
    };
    let calls = "--- config.yaml\nSTOCK_URL: https://stock-search.prod.acme.io\nPRICES_URL: https://price-api.prod.acme.io\n\
        --- docker-compose.yml\nservices:\n  stock-search:\n    image: stubs/prism:5";
    let commits = [service("acme-stock-search", ""), service("acme-price-api", ""), service("acme-shop-ui", calls)];
    Company::new(&commits.concat()).on_each_store(|w| {
        for name in ["acme-stock-search", "acme-price-api"] {
            ask(w, &format!("impact {name}, through=runtime")).gives("dependent", &["acme-shop-ui"]);
        }
    });
}
