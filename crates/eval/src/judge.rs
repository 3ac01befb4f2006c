//! One answer against one case.

use serde::Serialize;
use serde_json::Value;
use wherefore_ask::Answer;
use wherefore_schema::{Id, text};
use wherefore_tools::{EntityRef, Item, Outcome};

use crate::Case;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Right,
    /// It refused what it could have answered, or refused for the wrong reason.
    Declined,
    /// The content is right, and a path is broken or a fact has no evidence.
    Uncited,
    /// It answered wrongly, answered what has no answer, or called a recorded fact absent.
    Wrong,
}

/// The verdict and, unless it is right, why.
pub fn judge(case: &Case, answer: &Answer) -> (Verdict, String) {
    let status = answer.status;
    if !case.allows(status) {
        let misleads =
            (status == Outcome::NotRecorded && case.is_answerable()) || (status.is_answer() && case.is_unanswerable());
        let reason = format!("its status is {}", serde_json::json!(status));
        return (if misleads { Verdict::Wrong } else { Verdict::Declined }, reason);
    }
    match (in_results(case, answer).or_else(|| in_the_rest(case, answer)), in_citations(answer)) {
        (Some(fault), _) => (if status.is_answer() { Verdict::Wrong } else { Verdict::Declined }, fault),
        (None, Some(fault)) => (Verdict::Uncited, fault),
        (None, None) => (Verdict::Right, String::new()),
    }
}

/// By id, name or label, or as `@path` by the end of the file that defines it.
fn is_named(entity: &EntityRef, name: &str) -> bool {
    if let Some(path) = name.strip_prefix('@').filter(|_| entity.path.is_some()) {
        return is_at(entity.path.as_deref().unwrap_or_default(), path);
    }
    let last_of_id = entity.id.slug().rsplit('/').next();
    let names = [Some(entity.name.as_str()), entity.label.as_deref(), Some(entity.id.slug()), last_of_id];
    entity.id.as_str() == name || names.into_iter().flatten().any(|own| text::key(own) == text::key(name))
}

pub fn is_at(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending.trim_start_matches('/')).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// Case is ignored, and a date fits any time on that day.
fn fits(found: Option<&Value>, wanted: &Value) -> bool {
    match (found.unwrap_or(&Value::Null), wanted) {
        (Value::String(found), Value::String(wanted)) => {
            let day = found.split_once('T').map(|(day, _)| day).filter(|day| day.starts_with(char::is_numeric));
            found.to_lowercase() == wanted.to_lowercase() || day == Some(wanted)
        }
        (Value::String(written), Value::Number(number)) | (Value::Number(number), Value::String(written)) => {
            *written == number.to_string()
        }
        (found, wanted) => found == wanted,
    }
}

fn in_results(case: &Case, answer: &Answer) -> Option<String> {
    let results = |role: &str| -> Vec<&Item> {
        answer.findings.iter().flat_map(|f| &f.results).filter(|item| item.role == role).collect()
    };
    let named = |role: &str, name: &str| -> Vec<&Item> {
        results(role).into_iter().filter(|item| is_named(&item.entity, name)).collect()
    };
    if let Some((role, name)) = case.wanted().find(|(role, name)| named(role, name).is_empty()) {
        return Some(format!("{role} lacks {name}"));
    }
    for (role, names) in &case.roles {
        let mut ids: Vec<&Id> = Vec::new();
        for entity in results(role).into_iter().map(|item| &item.entity) {
            ids.extend((!ids.contains(&&entity.id)).then_some(&entity.id));
            if ids.len() > names.len() || !names.iter().any(|name| is_named(entity, name)) {
                return Some(format!("{role} also holds {}", entity.id));
            }
        }
    }
    for (role, names) in &case.excludes {
        if let Some(name) = names.iter().find(|name| !named(role, name).is_empty()) {
            return Some(format!("{role} holds {name}"));
        }
    }
    if let Some((role, name)) = case.first.iter().find(|(role, name)| !is_named(&results(role)[0].entity, name)) {
        return Some(format!("the first {role} is not {name}"));
    }
    let unmet = case.details.iter().find(|detail| {
        let has_all = |item: &&Item| detail.wanted.iter().all(|(name, wanted)| fits(item.details.get(name), wanted));
        !named(&detail.role, &detail.entity).iter().any(has_all)
    });
    unmet.map(|detail| format!("{} lacks {}", detail.entity, Value::from(detail.wanted.clone())))
}

fn in_the_rest(case: &Case, answer: &Answer) -> Option<String> {
    let findings = || answer.findings.iter();
    let value =
        case.values.iter().find(|(name, wanted)| !findings().any(|finding| fits(finding.values.get(*name), wanted)));
    let gap = case
        .gaps
        .iter()
        .find(|wanted| !findings().flat_map(|finding| &finding.gaps).any(|gap| gap.missing == **wanted));
    let unsaid = case.says.iter().find(|words| !answer.text.to_lowercase().contains(&words.to_lowercase()));
    (value.map(|(name, wanted)| format!("{name} is not {wanted}")))
        .or(gap.map(|gap| format!("{gap} is not reported missing")))
        .or(unsaid.map(|words| format!("the text lacks {words:?}")))
}

fn in_citations(answer: &Answer) -> Option<String> {
    for item in answer.findings.iter().flat_map(|finding| &finding.results) {
        let ends =
            |step| answer.facts.get(step).map_or(Vec::new(), |fact| [&fact.from].into_iter().chain(&fact.to).collect());
        let ends: Vec<Vec<&Id>> = item.path.iter().map(ends).chain([vec![&item.entity.id]]).collect();
        if item.path.is_empty() || !ends.windows(2).all(|pair| pair[0].iter().any(|end| pair[1].contains(end))) {
            return Some(format!("the path to {} is broken", item.entity.id));
        }
    }
    let has_place = |evidence: &wherefore_schema::Evidence| {
        evidence.line.is_some() || evidence.locator.is_some() || evidence.commit.is_some()
    };
    let bare = answer.facts.iter().find(|(_, fact)| fact.evidence.is_empty() || !fact.evidence.iter().all(has_place));
    bare.map(|(id, _)| format!("the fact {id} has no evidence with a place"))
}
