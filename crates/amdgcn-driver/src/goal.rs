//! What a compilation is for.

/// What a compilation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Machine code for every function.
    Code,
    /// A report. A function that cannot be compiled is a warning.
    Report,
    /// A report with the register pressure, to be drawn.
    Svg,
}
