//! WGSL's built-in functions of numbers. Each family gives `None` for a function that is not its own.

mod componentwise;
mod elementary;
mod geometry;
mod packing;

use amdgcn_lower::shader::UnaryOp;
use naga::common::wgsl::TryToWgsl;
use naga::{DerivativeAxis, DerivativeControl, MathFunction};

use super::data::Data;
use super::emitter::Num;
use crate::error::{Error, Result};

pub fn call<'a>(function: MathFunction, arguments: &[Data<'a>]) -> Result<Data<'a>> {
    let families = [componentwise::call, elementary::call, geometry::call, packing::call];
    let result = families.into_iter().find_map(|family| family(function, arguments));
    result.ok_or_else(|| Error::unsupported(format!("`{}`", function.to_wgsl_for_diagnostics())))
}

pub fn derivative(x: Num<'_>, axis: DerivativeAxis, control: DerivativeControl) -> Num<'_> {
    let [horizontal, vertical] = match control {
        DerivativeControl::Coarse => [UnaryOp::CoarseDerivativeX, UnaryOp::CoarseDerivativeY],
        DerivativeControl::Fine | DerivativeControl::None => [UnaryOp::DerivativeX, UnaryOp::DerivativeY],
    };
    match axis {
        DerivativeAxis::X => x.unary(horizontal),
        DerivativeAxis::Y => x.unary(vertical),
        DerivativeAxis::Width => x.unary(horizontal).abs() + x.unary(vertical).abs(),
    }
}
