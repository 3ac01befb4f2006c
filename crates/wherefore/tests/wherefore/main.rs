mod asking;
mod fetching;
mod sealed;
mod sources;
mod syncing;
