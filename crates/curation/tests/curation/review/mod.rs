mod detecting;
mod identity;
mod lasting;
mod limited;
mod remediation;
mod support;
mod verdicts;
