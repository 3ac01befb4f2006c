//! Typed access to a finding. It stays JSON underneath, but a tool and its wording reach it only through the
//! constants and structs that the tool declares, so the compiler checks every name.

mod details;

use std::{marker::PhantomData, ops::Deref};

pub use details::{Day, Details, Quote, Scalar, detail_types};
pub(crate) use details::{Declared, choices, details, fields};
use wherefore_store::{Edge, Entity, View};

use crate::{Finding, Item, Outcome};

/// A way in which a result answers, such as `owner`. Its results have details of type `D`.
pub struct Role<D = ()> {
    pub name: &'static str,
    details: PhantomData<fn() -> D>,
}

/// Something that a finding says once, such as `bus_factor`, of type `T`.
pub struct Value<T> {
    pub name: &'static str,
    of_type: PhantomData<fn() -> T>,
}

/// Any role or value, where its type doesn't matter: what was asked for, or what to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name<'a>(&'a str);

impl<'a> Name<'a> {
    /// For a name that comes with the data. A tool's own names are its constants.
    pub(crate) fn given(name: &'a str) -> Name<'a> {
        Name(name)
    }

    pub fn as_str(self) -> &'a str {
        self.0
    }

    pub fn is<'b>(self, other: impl Into<Name<'b>>) -> bool {
        self.0 == other.into().0
    }

    pub fn is_any(self, others: &[Name]) -> bool {
        others.contains(&self)
    }
}

macro_rules! named {
    ($($type:ident . $marker:ident),*) => {$(
        impl<T> $type<T> {
            pub const fn new(name: &'static str) -> Self {
                $type { name, $marker: PhantomData }
            }

            /// Its name without its type, to stand in a list with others.
            pub const fn any(self) -> Name<'static> {
                Name(self.name)
            }
        }

        impl<T> Clone for $type<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $type<T> {}

        impl<T> PartialEq for $type<T> {
            fn eq(&self, other: &Self) -> bool {
                self.name == other.name
            }
        }

        impl<T> From<$type<T>> for Name<'_> {
            fn from(typed: $type<T>) -> Self {
                typed.any()
            }
        }
    )*};
}
named!(Role.details, Value.of_type);

/// A result with its details typed. Its entity, path and support are the [`Item`]'s.
pub struct Row<'f, D = ()> {
    item: &'f Item,
    pub details: D,
}

impl<D> Deref for Row<'_, D> {
    type Target = Item;

    fn deref(&self) -> &Item {
        self.item
    }
}

/// A result that was just added, and may be given its details.
pub struct Added<'f, D> {
    pub(crate) item: &'f mut Item,
    details: PhantomData<fn(D)>,
}

impl<D: Details> Added<'_, D> {
    pub fn with(self, details: D) {
        details.write("", &mut self.item.details);
    }
}

impl Finding {
    /// Adds a result. `path` leads from the subject to `entity`.
    pub fn add<'e, D>(
        &mut self,
        view: &View,
        role: Role<D>,
        entity: &Entity,
        path: impl IntoIterator<Item = &'e Edge>,
    ) -> Added<'_, D> {
        let path = path.into_iter().map(|edge| self.cite(view, edge)).collect();
        let (details, support) = Default::default();
        let item = Item { role: role.name.into(), entity: entity.into(), details, path, support };
        Added { item: self.results.push_mut(item), details: PhantomData }
    }

    /// The results in a role, with their details.
    pub fn rows<D: Details>(&self, role: Role<D>) -> impl Iterator<Item = Row<'_, D>> {
        self.items(role).map(|item| Row { item, details: D::read("", &item.details) })
    }

    /// The results in a role, where their details don't matter.
    pub fn items<'n>(&self, role: impl Into<Name<'n>>) -> impl Iterator<Item = &Item> {
        let Name(role) = role.into();
        self.results.iter().filter(move |item| item.role == role)
    }

    /// Sets a value. `None` leaves it out.
    pub fn put<T: Scalar>(&mut self, value: Value<T>, to: impl Into<Option<T>>) {
        to.into().write(value.name, &mut self.values);
    }

    pub fn get<T: Scalar>(&self, value: Value<T>) -> Option<T> {
        Details::read(value.name, &self.values)
    }

    /// Whether it has a result in this role, or this value.
    pub fn holds<'n>(&self, name: impl Into<Name<'n>>) -> bool {
        let name = name.into();
        self.values.contains_key(name.0) || self.items(name).next().is_some()
    }

    /// The arguments as they were understood.
    pub fn arguments<A: Details>(&self) -> A {
        A::read("", &self.args)
    }

    /// Records what an argument turned out to mean, such as the id for a name. Give only the fields that changed.
    pub fn understood(&mut self, arguments: impl Details) {
        arguments.write("", &mut self.args);
    }

    /// The role or value that `focus` asked for.
    pub fn asked(&self) -> Option<Name<'_>> {
        self.args.get("focus")?.as_str().map(Name)
    }

    pub fn asked_or<'a>(&'a self, usual: impl Into<Name<'a>>) -> Name<'a> {
        self.asked().unwrap_or(usual.into())
    }

    pub fn asks_for<'n>(&self, name: impl Into<Name<'n>>) -> bool {
        self.asked().is_some_and(|asked| asked.is(name))
    }

    /// Gives it its status: answered if it holds what was asked for.
    pub fn concluded<'n>(mut self, asked: impl Into<Name<'n>>) -> Finding {
        self.status = if self.holds(asked) { Outcome::Answered } else { Outcome::NotRecorded };
        self
    }
}
