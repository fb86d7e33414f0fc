//! Texture operations, run on real texels on every generation and held to what the graphics APIs say.

mod examples;
mod gathers;
mod host;
mod misuse;
mod queries;
mod report;
mod rig;
mod samples;
mod texels;
mod verified;
