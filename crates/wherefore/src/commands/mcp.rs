//! `wherefore mcp`. Nothing but the protocol goes to stdout.

use std::sync::OnceLock;

use wherefore_ask::Session;
use wherefore_server::serve_stdio;

use crate::{
    context::Context,
    failure::{Exit, Result},
    remote,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    remote: remote::Flags,
}

pub fn run(context: Context, args: Args) -> Result<Exit> {
    if let Some(remote) = args.remote.connect(&context)? {
        serve_stdio(move |inquiry| remote.answer(inquiry))?;
        return Ok(Exit::Done);
    }
    // It is opened by the first call: a client hides why a server didn't start, but shows why a call failed.
    let (store, model, opened) = (context.store()?, context.model()?, OnceLock::new());
    serve_stdio(move |inquiry| {
        let workspace = match opened.get() {
            Some(workspace) => workspace,
            None => store.open(&context.workspace).map(|workspace| opened.get_or_init(|| workspace))?,
        };
        inquiry.put_to(&Session { model: model.as_deref(), ..context.session(&**workspace) }, &mut |_| {})
    })?;
    Ok(Exit::Done)
}
