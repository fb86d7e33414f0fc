//! The opcodes that are listed one by one, as opposed to the families that are derived by rule.
//!
//! Rows are grouped under their format, their signature `(defs = srcs)` and their flags. A row gives
//! the variant, its mnemonic, its number on GFX6 to GFX12 (`_` where it is missing), the feature that
//! it needs, if any, and the generations that renamed it. A VALU number is that of the VOP3 encoding,
//! which also says what the 32-bit encoding is: see [`ShortForm`](crate::ShortForm).
//!
//! Each file appends its rows to those it is given and hands them on, so that one enum holds them all.

#[macro_use]
mod double;
#[macro_use]
mod float;
#[macro_use]
mod integer;
#[macro_use]
mod other;
#[macro_use]
mod scalar;

/// An instruction's numbers on GFX6 to GFX12.
macro_rules! numbers {
    (@one _) => { $crate::opcode::table::MISSING };
    (@one $number:literal) => { $number };
    ([$($number:tt)*]) => { [$(numbers!(@one $number)),*] };
}

macro_rules! op_info {
    ($format:ident ($($def:ident)* = $($src:ident)*) [$($flag:ident)*]) => {
        $crate::OpInfo::new(
            $crate::Format::$format,
            &[$($crate::OperandType::$def),*],
            &[$($crate::OperandType::$src),*],
            $crate::OpFlags::from_bits_retain(0 $(| $crate::OpFlags::$flag.bits())*),
        )
    };
}
