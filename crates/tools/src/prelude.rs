//! What every tool's module needs.

pub(crate) use crate::{
    Error, Finding, Item, Outcome, Result,
    args::{Names, arguments},
    subject,
    tool::{Form, Timing, Tool, tool},
    typed::{Day, Details, Name, Quote, Role, Row, Value, choices, details, fields},
    wording::{
        Writer,
        lists::{IN_A_LIST, IN_A_SECTION, IN_A_SENTENCE, entry, focus_first, mention, section},
        phrases::{self, after, flag},
    },
};
