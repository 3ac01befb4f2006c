mod asking;
mod example;
mod fetching;
mod sealed;
mod sources;
mod stores;
mod syncing;
