mod asking;
mod sealed;
mod sources;
mod syncing;
