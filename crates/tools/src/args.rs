//! Tools' arguments. They are flat, so that every client and model can fill them.
//!
//! Every tool also takes `focus`: the role or value that was asked for, which its status is then about.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::typed::{Details, Scalar};

/// A name or id, or several.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "OneOrMany", into = "OneOrMany")]
#[schemars(inline)]
pub struct Names(pub Vec<String>);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a name or a list of names")]
#[schemars(inline)]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl From<OneOrMany> for Names {
    fn from(names: OneOrMany) -> Names {
        match names {
            OneOrMany::One(name) => Names(vec![name]),
            OneOrMany::Many(names) => Names(names),
        }
    }
}

impl From<Names> for OneOrMany {
    fn from(Names(mut names): Names) -> OneOrMany {
        if names.len() == 1 { OneOrMany::One(names.remove(0)) } else { OneOrMany::Many(names) }
    }
}

impl Details for Names {
    fn write(self, name: &str, json: &mut Map<String, Value>) {
        Some(self).filter(|names| !names.0.is_empty()).write(name, json);
    }

    fn read(name: &str, json: &Map<String, Value>) -> Names {
        Option::read(name, json).unwrap_or_default()
    }
}

impl Scalar for Names {
    fn into_json(self) -> Value {
        serde_json::json!(self)
    }

    fn from_json(json: &Value) -> Option<Names> {
        Names::deserialize(json).ok()
    }
}

/// Declares a tool's arguments. Their comments are what people and models read about them.
macro_rules! arguments {
    ($($(#[$doc:meta])* $vis:vis struct $name:ident { $($fields:tt)* })*) => {$(
        $crate::typed::details! {
            @unlisted
            $(#[$doc])*
            #[derive(serde::Deserialize, schemars::JsonSchema)]
            #[serde(deny_unknown_fields)]
            $vis struct $name {
                $($fields)*
                /// The role or value that is wanted. The status and the start of the text are about it.
                focus: Option<String>,
            }
        }

        #[allow(dead_code, reason = "a tool with one role has no use for its focus")]
        impl $name {
            pub fn focus(&self) -> Option<$crate::typed::Name<'_>> {
                self.focus.as_deref().map($crate::typed::Name::given)
            }

            pub fn focus_or<'a>(&'a self, usual: impl Into<$crate::typed::Name<'a>>) -> $crate::typed::Name<'a> {
                self.focus().unwrap_or(usual.into())
            }
        }
    )*};
}
pub(crate) use arguments;

arguments! {
    pub struct About {
        /// A name or id, or several.
        subject: Names,
    }
    pub struct AboutOrPath {
        /// A name, id or file path, or several.
        subject: Names,
    }
    pub struct MaybeAbout {
        /// A name or id, or several. Leave it out to ask about the whole organisation.
        subject: Option<Names>,
    }
    pub struct Topic {
        /// A name or id, or several.
        subject: Option<Names>,
        /// Words for what it is about, where that is no entity: a technology, a subject.
        topic: Option<String>,
    }
}
