use serde_json::{Value, json};
use wherefore_schema::Relation;
use wherefore_sources::Reading;

use crate::support::{Printed, read};

fn pull(title: &str, body: &str, merged: bool) -> Value {
    json!({
        "html_url": "https://github.com/acme/shop/pull/9", "number": 9, "title": title, "body": body, "state": "closed",
        "user": {"login": "ada"}, "head": {"repo": null}, "merge_commit_sha": "abc",
        "created_at": "2024-03-01T00:00:00Z", "closed_at": "2024-03-03T00:00:00Z",
        "merged_at": merged.then_some("2024-03-03T00:00:00Z"),
    })
}

fn reading(objects: Value) -> Reading<'static> {
    read("github.json", objects.to_string())
}

/// What it says of other issues, without dates.
fn links(pull: Value) -> Vec<String> {
    let wanted = [Relation::Closes, Relation::Reverts, Relation::Supersedes, Relation::Mentions];
    let claims = reading(pull).claims.into_iter().filter(|claim| wanted.contains(&claim.relation));
    claims
        .map(|c| format!("{} {} {}", c.from.slug(), c.relation, c.to().unwrap().slug()).replace("acme/shop", ""))
        .collect()
}

#[test]
fn a_pull_request_that_lacks_a_field_is_not_taken_for_a_comment() {
    for missing in ["title", "number", "state", "user", "body"] {
        let mut pull = pull("Retry", "", true);
        (pull["id"], pull["issue_url"]) = (json!(77), json!("https://api.github.com/repos/acme/shop/issues/9"));
        pull[missing] = Value::Null;
        assert!(reading(json!([pull])).lines_of("DEFINED")[0].starts_with("pull_request:acme/shop#9 "), "{missing}");
    }
}

#[test]
fn a_merged_pull_request_closes_from_its_merge() {
    reading(json!([pull("Retry", "Fixes #1", true)])).assert_has(&[
        "pull_request:acme/shop#9 CLOSES ticket:acme/shop#1 [2024-03-03, ..)",
        "pull_request:acme/shop#9 ATTRIBUTE \"open\" name=status [2024-03-01, 2024-03-03)",
        "pull_request:acme/shop#9 ATTRIBUTE \"merged\" name=status [2024-03-03, ..)",
        "pull_request:acme/shop#9 AFFECTS repository:acme/shop [2024-03-01, ..)",
        "pull_request:acme/shop#9 SAME_AS ticket:acme/shop#9 reason=issues and pull requests share their numbers",
        "person:@ada AUTHORED pull_request:acme/shop#9 [2024-03-01, ..)",
    ]);
}

#[test]
fn an_unmerged_one_closes_and_reverts_nothing() {
    let unmerged = pull("Retry", "Fixes #1. Reverts #2", false);
    reading(unmerged.clone())
        .assert_has(&["pull_request:acme/shop#9 ATTRIBUTE \"closed\" name=status [2024-03-03, ..)"]);
    assert_eq!(links(unmerged), ["#9 MENTIONS #1", "#9 MENTIONS #2"]);
}

#[test]
fn verbs_bind_only_to_the_link_that_follows_them() {
    for (body, expected) in [
        ("See #1. Resolves: #1, #2", &["#9 CLOSES #1", "#9 MENTIONS #2"][..]),
        (
            "closes [this](https://github.com/acme/web/issues/3), fixed OPS-4",
            &["#9 CLOSES acme/web#3", "#9 CLOSES ops-4"],
        ),
        ("Reverts acme/shop#5", &["#9 REVERTS #5"]),
        ("Supersedes #6", &["#9 SUPERSEDES #6"]),
        ("Closed in favour of #10", &["#10 SUPERSEDES #9"]),
        ("This does not fix #1, @bo", &["#9 MENTIONS #1", "#9 MENTIONS @bo"]),
        ("<!-- Fixes #1 -->\n```\nfixes #2\n```\n> fixes #3\n<details>Fix #4</details> &#5; #9", &[]),
    ] {
        assert_eq!(links(pull("Retry", body, true)), expected, "{body}");
    }
    assert_eq!(links(pull("Revert \"Retry (#5)\"", "", true)), ["#9 REVERTS #5"]);
}

#[test]
fn the_issues_list_holds_pull_requests_and_nulls() {
    let reading = reading(json!([
        {"html_url": "https://github.com/acme/shop/issues/1", "number": 1, "title": "Slow", "user": null, "body": null},
        {"url": "https://git.example/api/v3/repos/acme/shop/issues/2", "number": 2, "title": "Bump",
         "user": {"login": "updater[bot]", "type": "Bot"}, "pull_request": {"merged_at": null}},
    ]));
    assert_eq!(
        reading.lines_of("DEFINED"),
        [
            "ticket:acme/shop#1 DEFINED \"Slow\" type=issue",
            "pull_request:acme/shop#2 DEFINED \"Bump\" type=pull request"
        ]
    );
    assert!(reading.lines_of("AUTHORED").is_empty() && reading.problems.is_empty());
}

#[test]
fn gh_and_the_rest_api_agree_on_reviews_and_comments() {
    let (at, url) = ("2024-03-02T00:00:00Z", "https://github.com/acme/shop/pull/9#issuecomment-70");
    let api = "https://api.github.com/repos/acme/shop/pulls/9";
    let rest = reading(json!([
        {"id": 70, "html_url": url, "issue_url": "x", "user": {"login": "bo"}, "body": "Why?", "created_at": at},
        {"id": 1, "pull_request_url": api, "user": {"login": "bo"}, "state": "APPROVED", "submitted_at": at},
        {"id": 2, "pull_request_url": api, "user": {"login": "cy"}, "state": "PENDING"},
    ]));
    let gh = reading(json!([{
        "url": "https://github.com/acme/shop/pull/9", "number": 9, "title": "Retry", "state": "OPEN",
        "author": {"login": "ada", "name": "Ada Quill"}, "createdAt": "2024-03-01T00:00:00Z",
        "mergedAt": null, "closedAt": "0001-01-01T00:00:00Z", "files": [{"path": "a/b.rs"}, {"path": "c.rs"}],
        "comments": [{"id": "IC_x", "url": url, "author": {"login": "bo"}, "body": "Why?", "createdAt": at}],
        "reviews": [{"author": {"login": "bo"}, "state": "APPROVED", "submittedAt": at},
                    {"author": {"login": "ada"}, "state": "COMMENTED", "submittedAt": at}],
    }]));
    for reading in [&rest, &gh] {
        let reviewed = "person:@bo REVIEWED pull_request:acme/shop#9 role=approved [2024-03-02, ..)";
        assert_eq!(reading.lines_of("REVIEWED"), [reviewed]);
        reading
            .assert_has(&["message:acme/shop#9/issuecomment-70 REPLIES_TO pull_request:acme/shop#9 [2024-03-02, ..)"]);
    }
    gh.assert_has(&[
        "person:@ada NAMED \"Ada Quill\"",
        "pull_request:acme/shop#9 ATTRIBUTE \"a/b.rs\\nc.rs\" name=files [2024-03-01, ..)",
    ]);
}

#[test]
fn gh_output_without_urls_says_what_to_add() {
    let issue =
        json!([{"number": 1, "title": "Slow", "author": {"login": "ada"}, "createdAt": "2024-03-01T00:00:00Z"}]);
    assert!(reading(issue).problem_lines()[0].contains("add `url`"));
}

#[test]
fn teams_and_repositories_are_read() {
    reading(json!([
        {"full_name": "Acme/Shop", "name": "Shop", "html_url": "https://github.com/Acme/Shop", "archived": true},
        {"slug": "pay", "name": "Payments", "members_url": "x", "parent": {"slug": "eng"}, "members": [{"login": "ada"}]},
    ]))
    .assert_has(&[
        "repository:acme/shop ATTRIBUTE \"true\" name=archived",
        "team:pay DEFINED \"Payments\"",
        "team:pay PART_OF team:eng",
        "person:@ada MEMBER_OF team:pay",
    ]);
}
