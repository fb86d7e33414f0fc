//! Reads and writes whole values in memory.

use std::rc::Rc;

use amdgcn_lower::shader::Type;

use super::address::{Address, Region};
use super::data::Data;
use super::emitter::{Emitter, Num};
use super::shape::{Kind, Shape};

/// An array with more scalars is copied by a loop, and so stays in scratch memory.
pub const UNROLLED_SCALARS: u32 = 128;

pub fn zero_value(e: &Emitter, shape: Rc<Shape>) -> Data<'_> {
    read(&Address::new(e, Region::Zeros, shape).fixed())
}

pub fn read<'a>(from: &Address<'a>) -> Data<'a> {
    match from.shape.kind {
        Kind::Scalar(ty) | Kind::Atomic(ty) => read_scalar(from, ty).into(),
        Kind::Row(_) | Kind::Struct(_) => {
            Data::list((0..from.shape.count()).map(|at| read(&from.member(at))))
        }
        Kind::Array(_) if from.is_fixed => Data::Array(from.clone()),
        Kind::Array(_) => {
            let snapshot = Address::private(from.e, from.shape.clone());
            copy(&snapshot, from);
            Data::Array(snapshot.fixed())
        }
    }
}

pub fn write<'a>(to: &Address<'a>, data: &Data<'a>) {
    match data {
        Data::Scalar(value) => write_scalar(to, *value),
        Data::List(members) => {
            (0..).zip(members.iter()).for_each(|(at, member)| write(&to.member(at), member))
        }
        Data::Array(from) => copy(to, from),
    }
}

/// Two arrays of one type are the same, or do not overlap.
fn copy<'a>(to: &Address<'a>, from: &Address<'a>) {
    let copy_part = |to: Address<'a>, from: Address<'a>| write(&to, &read(&from.fixed()));
    if to.shape.scalars <= UNROLLED_SCALARS {
        (0..to.shape.count()).for_each(|at| copy_part(to.member(at), from.member(at)));
    } else {
        to.e.repeat(to.shape.count(), |at| copy_part(to.element(at), from.element(at)));
    }
}

fn read_scalar<'a>(from: &Address<'a>, ty: Type) -> Num<'a> {
    let Some((memory, offset)) = from.resolve() else { return from.e.zero(ty) };
    match from.shape.kind {
        Kind::Atomic(_) => from.e.num(|b| b.atomic_read(ty, memory, offset)),
        _ if ty == Type::Bool => from.e.num(|b| b.read(Type::U32, memory, offset)).ne(0),
        _ => from.e.num(|b| b.read(ty, memory, offset)),
    }
}

fn write_scalar<'a>(to: &Address<'a>, value: Num<'a>) {
    let Some((memory, offset)) = to.resolve() else { return };
    let value = if value.ty() == Type::Bool { value.convert(Type::U32) } else { value }.value;
    match to.shape.kind {
        Kind::Atomic(_) => to.e.with(|b| b.atomic_write(memory, offset, value)),
        _ => to.e.with(|b| b.write(memory, offset, value)),
    }
}
