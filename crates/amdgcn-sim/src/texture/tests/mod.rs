pub mod bench;
mod buffers;
mod filtering;
mod formats;
mod instructions;
mod model;
