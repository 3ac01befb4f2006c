mod detecting;
mod identity;
mod lasting;
mod remediation;
mod support;
mod verdicts;
