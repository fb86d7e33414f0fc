//! The steps of a division that have two results or four operands.

use amdgcn_ir::{Inst, Type};

use super::alu::float_of;
use super::datum::Datum;
use super::interpreter::Interpreter;
use super::tolerance::computed;
use crate::math::{Float, Format, div_fmas, div_scale};

impl Interpreter<'_> {
    /// A type under the modes of this run.
    pub(super) fn float(&self, ty: Type) -> Float {
        let format = Format::of(ty).expect("the IR's verifier has checked the type");
        float_of(self.function.attributes.float_mode, self.world.flushes_dynamic_denormals(), format)
    }

    pub(super) fn div_scale(&mut self, inst: Inst, scales_numerator: bool) {
        let (operands, results) = (self.function.operands(inst), self.function.results(inst));
        let float = self.float(self.function.ty(operands[0]));
        let scaled = |[n, d, _]: [&Datum; 3]| {
            let (n, d) = (n.known()?, d.known()?);
            Some(div_scale(float, if scales_numerator { n } else { d }, d, n))
        };
        let inputs = [operands[0], operands[1], operands[1]];
        self.values.compute(results.at(0), self.active, inputs, |inputs| {
            scaled(inputs).map_or(Datum::any(float.format.ty()), |(bits, _)| computed(float.format, bits))
        });
        // GFX6 gets this flag wrong for doubles.
        let has_flag =
            float.format == Format::Single || self.plan.target.generation() > amdgcn_isa::Generation::Gfx6;
        self.values.compute(results.at(1), self.active, inputs, |inputs| {
            scaled(inputs).filter(|_| has_flag).map_or(Datum::any(Type::I1), |(_, flag)| flag.into())
        });
    }

    pub(super) fn div_fmas(&mut self, inst: Inst) {
        let operands = self.function.operands(inst);
        let float = self.float(self.function.ty(operands[0]));
        self.define(inst, |this, lane| {
            match [0, 1, 2, 3].map(|index| this.values.get(operands[index], lane).known()) {
                [Some(a), Some(b), Some(c), Some(flag)] => {
                    computed(float.format, div_fmas(float, [a, b, c], flag == 1))
                }
                _ => Datum::any(float.format.ty()),
            }
        });
    }
}
