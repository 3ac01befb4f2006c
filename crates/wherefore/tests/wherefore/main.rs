mod asking;
mod fetching;
mod sealed;
mod sources;
mod stores;
mod syncing;
