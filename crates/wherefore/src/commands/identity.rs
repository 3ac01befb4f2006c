//! `wherefore merge`, `split` and `alias`.

use wherefore_curation::identity;

use super::review::{Signed, report};
use crate::{
    context::Context,
    failure::{Exit, Result},
};

#[derive(clap::Args)]
pub struct MergeArgs {
    /// The name or id of a person, team, service, repository or project
    one: String,
    /// Another of the same kind
    other: String,
    #[command(flatten)]
    signed: Signed,
}

#[derive(clap::Args)]
pub struct SplitArgs {
    /// The id, address or handle that was wrongly joined; `wherefore tool describe` shows the joins
    id: String,
    /// The id to part it from [default: all that it is joined with]
    from: Option<String>,
    #[command(flatten)]
    signed: Signed,
}

#[derive(clap::Args)]
pub struct AliasArgs {
    /// The name or id of a person, team, service, repository or project
    subject: String,
    /// What else it is called
    name: String,
    #[command(flatten)]
    signed: Signed,
}

pub fn merge(context: &Context, MergeArgs { one, other, signed }: MergeArgs) -> Result<Exit> {
    let workspace = context.open()?;
    let act = identity::merge(&context.session(&*workspace), &one, &other, &signed.signature(context)?)?;
    report(context, &act, &act, &[])
}

pub fn split(context: &Context, SplitArgs { id, from, signed }: SplitArgs) -> Result<Exit> {
    let workspace = context.open()?;
    let act = identity::split(&context.session(&*workspace), &id, from.as_deref(), &signed.signature(context)?)?;
    report(context, &act, &act, &[])
}

pub fn alias(context: &Context, AliasArgs { subject, name, signed }: AliasArgs) -> Result<Exit> {
    let workspace = context.open()?;
    let act = identity::alias(&context.session(&*workspace), &subject, &name, &signed.signature(context)?)?;
    report(context, &act, &act, &[])
}
