mod memory;
mod review;
