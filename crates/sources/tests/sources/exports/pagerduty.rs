use serde_json::{Value, json};

use crate::support::{Printed, read};

fn incident(resolver: &str) -> Value {
    json!({
        "id": "Q1", "type": "incident", "incident_number": 7, "title": "Gate is down", "status": "resolved",
        "created_at": "2024-03-01T00:00:00Z", "last_status_change_at": "2024-03-03T00:00:00Z",
        "acknowledgements": [{"at": "2024-03-02T00:00:00Z"}],
        "service": {"id": "P1", "summary": "Gate API"},
        "last_status_change_by": {"id": "P2", "type": resolver, "summary": "Ada Quill"},
    })
}

#[test]
fn an_incident_affects_its_service_and_has_a_resolver() {
    read("pd.json", json!({"incidents": [incident("user_reference")]}).to_string()).assert_has(&[
        "incident:q1 DEFINED \"Gate is down\" updated=2024-03-03T00:00:00Z [2024-03-01, ..)",
        "incident:q1 AFFECTS service:gate-api [2024-03-01, ..)",
        "incident:q1 ATTRIBUTE \"acknowledged\" name=status [2024-03-02, 2024-03-03)",
        "incident:q1 ATTRIBUTE \"resolved\" name=status [2024-03-03, ..)",
        "person:pagerduty/p2 RESOLVED incident:q1 [2024-03-03, ..)",
    ]);
}

#[test]
fn an_integration_that_resolves_one_is_no_person() {
    let reading = read("pd.json", json!({"incident": incident("service_reference")}).to_string());
    assert_eq!((reading.lines_of("DEFINED").len(), reading.lines_of("RESOLVED").len()), (1, 0));
}
