mod review;
mod memory;
