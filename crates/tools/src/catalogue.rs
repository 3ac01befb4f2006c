//! All the tools, in the order in which they are listed.

use crate::{Error, Result, Tool, knowledge, org, recall, review};

pub struct Catalogue;
pub const CATALOGUE: Catalogue = Catalogue;

impl Catalogue {
    pub fn iter(&self) -> impl Iterator<Item = &'static Tool> {
        org::TOOLS.iter().chain(knowledge::TOOLS).chain([&recall::TOOL, &review::TOOL])
    }
}

pub fn tool(name: &str) -> Result<&'static Tool> {
    CATALOGUE.iter().find(|tool| tool.name == name).ok_or_else(|| Error::UnknownTool(name.chars().take(80).collect()))
}
