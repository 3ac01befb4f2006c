mod browsing;
mod faults;
mod guards;
mod keys;
mod mcp;
mod support;
mod writing;
