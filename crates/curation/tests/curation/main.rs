mod extraction;
mod memory;
mod review;
