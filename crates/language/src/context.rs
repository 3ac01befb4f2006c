//! What a follow-up needs of the answer before. The caller keeps it, so it is checked like any other input.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};
use wherefore_schema::{Id, Kind, When};
use wherefore_store::{Presence, View};
use wherefore_tools::Finding;

use super::{
    plan::{Call, Part},
    subject::{Form, Subject},
};
use crate::Result;

const LONGEST: usize = 4_000;
const MOST_SUBJECTS: usize = 8;
const MOST_STEPS: usize = 8;

/// The question, not its results: "those" runs it again, and so sees only what the caller may see.
#[derive(Default, Serialize, Deserialize)]
struct Context {
    subjects: Vec<Id>,
    call: Option<Call>,
    kinds: Vec<Kind>,
    when: Option<When>,
}

#[derive(Default)]
pub(crate) struct Earlier {
    /// What was asked about, then what was found.
    pub subjects: Vec<Subject>,
    /// The last step, and the kinds that it found.
    pub call: Option<(Call, Vec<Kind>)>,
    /// The time that it was asked of, which a follow-up keeps.
    pub when: Option<When>,
}

impl Earlier {
    /// A context that can't be read is none.
    pub fn read(view: &View, context: Option<&str>) -> Result<Earlier> {
        let bytes = context.filter(|text| text.len() <= LONGEST).and_then(|text| URL_SAFE_NO_PAD.decode(text).ok());
        let Context { mut subjects, call, kinds, when } =
            bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        subjects.truncate(MOST_SUBJECTS);
        let entities = view.entities(&subjects)?.into_iter().filter(|entity| entity.presence != Presence::Unknown);
        let named: Vec<Subject> =
            entities.map(|entity| Subject::new(entity.id.as_str(), vec![entity.clone()], Form::Name)).collect();
        let call = call.filter(|call| call.size() <= MOST_STEPS);
        let results = call.clone().filter(|_| !kinds.is_empty()).map(|call| Form::Results {
            call: Box::new(call),
            kinds: kinds.clone(),
            when,
        });
        let subject = (!named.is_empty()).then(|| Subject::several(named));
        let subjects = subject.into_iter().chain(results.map(|form| Subject::new("", Vec::new(), form))).collect();
        Ok(Earlier { subjects, call: call.map(|call| (call, kinds)), when })
    }
}

/// The context after a part has been answered with these findings.
pub fn after(part: &Part, findings: &[Finding]) -> String {
    let found = findings.iter().flat_map(|finding| finding.role(&part.call.role));
    let mut kinds: Vec<Kind> = found.map(|item| item.entity.kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    // With nothing found, "those" still means it, and the answer says that there are none.
    if kinds.is_empty() && findings.iter().all(|finding| !finding.values.contains_key(&part.call.role)) {
        kinds = Kind::ALL.into();
    }
    let mut call = part.call.clone();
    let subjects = match call.first_mut().args.get("subject") {
        Some(serde_json::Value::Array(names)) => names.iter().filter_map(|name| name.as_str()?.parse().ok()).collect(),
        Some(name) => name.as_str().and_then(|name| name.parse().ok()).into_iter().collect(),
        None => Vec::new(),
    };
    let mut context = Context { subjects, call: Some(call), kinds, when: part.when };
    context.subjects.truncate(MOST_SUBJECTS);
    Some(encoded(&context))
        .filter(|text| text.len() <= LONGEST)
        .unwrap_or_else(|| encoded(&Context { call: None, ..context }))
}

fn encoded(context: &Context) -> String {
    URL_SAFE_NO_PAD.encode(serde_json::to_vec(context).unwrap_or_default())
}

/// The context after an answer from text about some things.
pub fn about(subjects: impl IntoIterator<Item = Id>, when: Option<When>) -> String {
    encoded(&Context { subjects: subjects.into_iter().take(MOST_SUBJECTS).collect(), when, ..Context::default() })
}

/// What a follow-up needs to know of the findings of one run of a tool.
pub fn of_findings(findings: &[Finding]) -> String {
    let Some((first, tool)) =
        findings.first().and_then(|first| Some((first, wherefore_tools::tool(&first.tool).ok()?)))
    else {
        return String::new();
    };
    let subjects = || findings.iter().flat_map(|finding| &finding.subjects);
    let role = first.focus().unwrap_or(tool.answers[0]);
    let about = subjects().take(MOST_SUBJECTS).map(|subject| subject.name.as_str()).collect::<Vec<_>>().join(" and ");
    let finds = format!("what `{}` finds{}", tool.name, if about.is_empty() { "" } else { " for {}" });
    let mut call = Call { args: first.args.clone(), about, ..Call::new(tool.name, role, finds) };
    if findings.len() > 1 && call.args.contains_key("subject") {
        call = call.with("subject", subjects().map(|subject| subject.id.as_str()).collect::<Vec<_>>());
    }
    after(&Part { call, ending: Default::default(), when: None }, findings)
}
