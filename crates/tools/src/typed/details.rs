//! How typed details are written to a finding's JSON and read back.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde_json::{Map, Value as Json};
use wherefore_schema::{Id, Kind, Relation, Status, Time, candidate::Doubt, stance::Stance};

use crate::wording::phrases;

/// One detail, or a struct of them. A struct inside another adds its fields to the same JSON object.
pub trait Details {
    /// Its type in JSON Schema's words, if it is one detail.
    const TYPE: Option<&'static str> = None;

    fn write(self, name: &str, json: &mut Map<String, Json>);
    fn read(name: &str, json: &Map<String, Json>) -> Self;
}

/// What is one JSON value.
pub trait Scalar: Sized {
    const TYPE: &'static str = "string";

    fn into_json(self) -> Json;
    fn from_json(json: &Json) -> Option<Self>;
}

/// Declares structs of details. `None` and `false` are left out of the JSON; use `Option<bool>` to write `false`.
macro_rules! details {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        $crate::typed::details! { @unlisted $(#[$meta])* $vis struct $name { $($(#[$field_meta])* $field: $type,)* } }
        inventory::submit! {
            $crate::typed::Declared(&[$((stringify!($field), <$type as $crate::typed::Details>::TYPE),)*])
        }
    )*};
    // For arguments, which `detail_types` leaves out.
    (@unlisted $($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Default)]
        $vis struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $crate::typed::Details for $name {
            fn write(self, _: &str, json: &mut serde_json::Map<String, serde_json::Value>) {
                $($crate::typed::Details::write(self.$field, stringify!($field).trim_start_matches("r#"), json);)*
            }

            fn read(_: &str, json: &serde_json::Map<String, serde_json::Value>) -> Self {
                $name { $($field: $crate::typed::Details::read(stringify!($field).trim_start_matches("r#"), json),)* }
            }
        }
    )*};
}
pub(crate) use details;

/// The fields of one struct of details, with their types.
pub(crate) struct Declared(pub &'static [(&'static str, Option<&'static str>)]);
inventory::collect!(Declared);

/// Every detail that any tool declares, with its JSON types. The web page's types are generated from this.
pub fn detail_types() -> BTreeMap<&'static str, BTreeSet<&'static str>> {
    let mut types: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (name, of_type) in inventory::iter::<Declared>().flat_map(|declared| declared.0) {
        types.entry(name.trim_start_matches("r#")).or_default().extend(*of_type);
    }
    types.retain(|_, types| !types.is_empty());
    types
}

/// The names of some fields, which must exist: `fields![Owner { since, conflict }]`.
macro_rules! fields {
    ($($type:ident { $($field:ident),+ }),*) => {{
        $($(let _ = std::mem::offset_of!($type, $field);)+)*
        &[$($(stringify!($field),)+)*]
    }};
}
pub(crate) use fields;

/// Declares a detail that is one of a few words.
macro_rules! choices {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name { $($(#[$doc])* $variant,)* }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $($name::$variant => $word,)* })
            }
        }

        impl $crate::typed::Scalar for $name {
            fn into_json(self) -> serde_json::Value {
                self.to_string().into()
            }

            fn from_json(json: &serde_json::Value) -> Option<Self> {
                match json.as_str()? { $($word => Some($name::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use choices;

/// A time as its day, `2026-03-31`.
#[derive(Clone, Copy, Debug)]
pub struct Day(pub Time);

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.date())
    }
}

/// A source's words, read back whole. A `String` is read back shortened, and safe to put in a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Quote(pub String);

impl Quote {
    /// On one line, in quotation marks, shortened to about `bytes`.
    pub fn within(&self, bytes: usize) -> String {
        phrases::quoted(&self.0, bytes)
    }
}

macro_rules! scalars {
    ($($type:ty as $json_type:literal: |$own:ident| $write:expr, |$json:ident| $read:expr;)*) => {$(
        impl Scalar for $type {
            const TYPE: &'static str = $json_type;

            fn into_json(self) -> Json {
                let $own = self;
                $write.into()
            }

            fn from_json($json: &Json) -> Option<Self> {
                $read
            }
        }
    )*};
}

scalars! {
    bool as "boolean": |own| own, |json| json.as_bool();
    usize as "integer": |own| own, |json| json.as_u64()?.try_into().ok();
    u32 as "integer": |own| own, |json| json.as_u64()?.try_into().ok();
    i64 as "integer": |own| own, |json| json.as_i64();
    String as "string": |own| own, |json| Some(phrases::plain(json)).filter(|text| !text.is_empty());
    Quote as "string": |own| own.0, |json| json.as_str().map(|words| Quote(words.into()));
    Day as "string": |own| own.to_string(), |json| json.as_str()?.parse().ok().map(Day);
    Time as "string": |own| own.to_string(), |json| json.as_str()?.parse().ok();
    Id as "string": |own| own.as_str(), |json| json.as_str()?.parse().ok();
    Kind as "string": |own| own.as_str(), |json| Kind::parse(json.as_str()?);
    Relation as "string": |own| own.as_str(), |json| Relation::parse(json.as_str()?);
    Status as "string": |own| own.as_str(), |json| Status::parse(json.as_str()?);
    Doubt as "string": |own| own.as_str(), |json| Doubt::parse(json.as_str()?);
    Stance as "string": |own| own.as_str(), |json| Stance::parse(json.as_str()?);
    Map<String, Json> as "object": |own| own, |json| json.as_object().cloned();
}

impl<T: Scalar> Scalar for Vec<T> {
    const TYPE: &'static str = "array";

    fn into_json(self) -> Json {
        self.into_iter().map(T::into_json).collect()
    }

    fn from_json(json: &Json) -> Option<Self> {
        Some(json.as_array()?.iter().filter_map(T::from_json).collect())
    }
}

impl<T: Scalar> Scalar for BTreeMap<String, T> {
    const TYPE: &'static str = "object";

    fn into_json(self) -> Json {
        self.into_iter().map(|(name, value)| (name, value.into_json())).collect()
    }

    fn from_json(json: &Json) -> Option<Self> {
        Some(json.as_object()?.iter().filter_map(|(name, value)| Some((name.clone(), T::from_json(value)?))).collect())
    }
}

impl<T: Scalar> Details for Option<T> {
    const TYPE: Option<&'static str> = Some(T::TYPE);

    fn write(self, name: &str, json: &mut Map<String, Json>) {
        json.extend(self.map(|value| (name.into(), value.into_json())));
    }

    fn read(name: &str, json: &Map<String, Json>) -> Self {
        T::from_json(json.get(name)?)
    }
}

/// Details that are left out of the JSON when `is_written` says no.
macro_rules! plain_details {
    ($($type:ty: $is_written:expr;)*) => {$(
        impl Details for $type {
            const TYPE: Option<&'static str> = Some(<$type as Scalar>::TYPE);

            fn write(self, name: &str, json: &mut Map<String, Json>) {
                Some(self).filter($is_written).write(name, json);
            }

            fn read(name: &str, json: &Map<String, Json>) -> Self {
                Option::read(name, json).unwrap_or_default()
            }
        }
    )*};
}

plain_details! {
    bool: |is_so| *is_so;
    usize: |_| true;
    String: |text| !text.is_empty();
    Vec<String>: |all| !all.is_empty();
    Vec<Id>: |all| !all.is_empty();
}

impl Details for () {
    fn write(self, _: &str, _: &mut Map<String, Json>) {}
    fn read(_: &str, _: &Map<String, Json>) {}
}
