//! Export instructions, before it is known which is the last.

use amdgcn_ir::{Builder, Export, Op, Type, Value};

/// The four channels of an export. One that is `None` is not written.
pub(super) type Channels = [Option<Value>; 4];

/// An export of dwords to a target, that is not the last of its kind.
pub(super) fn to(target: u8) -> Export {
    Export { target, enable: 0, compressed: false, done: false, valid_mask: false }
}

/// Appends an export, and enables the channels that it has. A compressed one has only the first two.
pub(super) fn write(b: &mut Builder<'_>, export: Export, channels: Channels) {
    let nothing = b.function.undef(Type::I32);
    let values = channels.map(|channel| channel.unwrap_or(nothing));
    let (enable, operands) = match export.compressed {
        true => (0xf, &values[..2]),
        false => (mask(&channels), &values[..]),
    };
    b.inst(Op::Export(Export { enable, ..export }), operands, &[]);
}

/// A bit for each of at most eight things that is there.
pub(super) fn mask<T>(items: &[Option<T>]) -> u8 {
    items.iter().rev().fold(0, |mask, item| mask << 1 | u8::from(item.is_some()))
}
