mod as_documented;
mod github;
mod jira;
mod json;
mod pagerduty;
mod slack;
