mod asking;
mod example;
mod fetching;
mod reviewing;
mod sealed;
mod sources;
mod stores;
mod syncing;
