mod backstage;
mod deployment;
mod mappings;
mod ownership;
mod saved_tables;
mod tables;
