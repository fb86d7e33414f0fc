//! Where arguments arrive and results leave: the calling convention of llc.

use amdgcn_ir::{self as ir, CallingConvention, Os, Param, Type};
use amdgcn_isa::{Generation, Opcode};
use smallvec::SmallVec;

use super::{Selector, Word};
use crate::Error;
use crate::mir::{self, File, Inst, Op, Operand};
use crate::scratch::{self, DescriptorSource, ScratchSource};

/// The most VGPRs that hold arguments or results, and the same for SGPRs.
const MAX_VGPRS: usize = 144;
const MAX_SGPRS: usize = 44;

/// The inputs that `SPI_PS_INPUT_ADDR` has a bit for.
const PIXEL_INPUTS: usize = 16;

/// The hardware hangs unless a pixel shader takes some barycentrics, and perspective ones with `POS_W`.
fn lacks_barycentrics(inputs: u32) -> bool {
    inputs & 0x7f == 0 || inputs & 0xf == 0 && inputs & 1 << 11 != 0
}

/// The registers that arguments or results take so far, by file.
#[derive(Default)]
struct Registers<T> {
    sgprs: SmallVec<[T; 32]>,
    vgprs: SmallVec<[T; 32]>,
}

impl<T> Registers<T> {
    fn check(&self, what: &str) -> Result<(), Error> {
        let files = [("SGPRs", self.sgprs.len(), MAX_SGPRS), ("VGPRs", self.vgprs.len(), MAX_VGPRS)];
        match files.into_iter().find(|&(_, count, limit)| count > limit) {
            Some((file, count, limit)) => {
                Err(Error::new(format!("the {what} take {count} {file}, and a shader has {limit} for them")))
            }
            None => Ok(()),
        }
    }
}

impl Selector<'_> {
    /// Defines the arguments.
    pub(super) fn enter_function(&mut self) -> Result<(), Error> {
        let function = self.ir;
        if function.convention == CallingConvention::Kernel {
            return Err(Error::new("kernels (`amdgpu_kernel`) are not supported"));
        }
        let mut inputs = Registers { sgprs: SmallVec::new(), vgprs: SmallVec::new() };
        // Mesa passes the address of the scratch descriptor first.
        if self.os == Os::Mesa {
            inputs.sgprs.extend([(); 2].map(|()| self.fresh_sgpr()));
        }
        let has_registers = self.choose_pixel_inputs(&mut inputs);
        self.push(Inst::new(Op::Entry, &[], &[]));
        for (param, has_registers) in function.params.iter().zip(has_registers) {
            match param.inreg {
                _ if !has_registers => {}
                true => self.define_param(param, File::Sgpr, &mut inputs.sgprs),
                false => self.define_param(param, File::Vgpr, &mut inputs.vgprs),
            }
        }
        inputs.check("arguments")?;
        self.out.interface.user_sgprs = inputs.sgprs.len() as u16;
        self.out.scratch_source = self.scratch_source(inputs.sgprs.len());
        self.insts[0]
            .defs
            .extend([&inputs.sgprs, &inputs.vgprs].map(|values| self.out.values.operand(values)));
        if self.survey.uses_private_memory {
            self.scratch = scratch::descriptor(&mut self.insts[0], &mut self.out.values, self.target);
        }
        if self.survey.asks_initially_live {
            self.initially_live = self.live_mask();
        }
        Ok(())
    }

    /// Which parameters have registers. A pixel shader's unused inputs have none, unless the driver asks.
    fn choose_pixel_inputs(&mut self, inputs: &mut Registers<mir::Value>) -> SmallVec<[bool; 32]> {
        let params = &self.ir.params;
        let mut has_registers = SmallVec::from_elem(true, params.len());
        if self.ir.convention != CallingConvention::Pixel {
            return has_registers;
        }
        let (mut allocated, mut enabled) = (self.ir.attributes.initial_ps_input_addr, 0);
        let vector_params = params.iter().zip(&mut has_registers).filter(|(param, _)| !param.inreg);
        for (input, (param, has_registers)) in vector_params.take(PIXEL_INPUTS).enumerate() {
            enabled |= u32::from(param.used) << input;
            allocated |= enabled;
            *has_registers = allocated >> input & 1 == 1;
        }
        if lacks_barycentrics(allocated) {
            inputs.vgprs.extend([(); 2].map(|()| self.fresh_vgpr()));
            (allocated, enabled) = (allocated | 1, enabled | 1);
        }
        // The other drivers enable an input by themselves.
        if self.os == Os::Pal && lacks_barycentrics(enabled) {
            enabled |= 1 << allocated.trailing_zeros();
        }
        (self.out.interface.ps_input_addr, self.out.interface.ps_input_ena) = (allocated, enabled);
        has_registers
    }

    fn lanes_per_register(&self, ty: Type) -> usize {
        if ty.bits() == 16 && self.target.has_16bit_insts() { 2 } else { 1 }
    }

    fn define_param(&mut self, param: &Param, file: File, registers: &mut SmallVec<[mir::Value; 32]>) {
        let Some(ty) = param.values.first().map(|&value| self.ir.ty(value)) else { return };
        for lanes in param.values.chunks(self.lanes_per_register(ty)) {
            let first = registers.len();
            registers.extend((0..ty.bits().div_ceil(32)).map(|_| self.out.values.fresh(file)));
            let word = Word::Reg(registers[first]);
            match ty {
                Type::I64 => self.define_pair(lanes[0], [word, registers[first + 1].into()]),
                Type::I1 => {
                    let mask = self.low_bit(word);
                    self.define_mask(lanes[0], mask);
                }
                // Without 16-bit instructions a half travels as a float.
                Type::F16 if !self.target.has_16bit_insts() => {
                    let half = self.valu(Opcode::VCvtF16F32, [word]);
                    self.define(lanes[0], half);
                }
                _ => self.define(lanes[0], word),
            }
            if let Some(&high) = lanes.get(1) {
                self.define_high_half(high, word);
            }
        }
    }

    fn scratch_source(&self, user_sgprs: usize) -> ScratchSource {
        use CallingConvention::{Compute, Geometry, Hull};
        // A merged stage gets eight system SGPRs first.
        let is_merged =
            self.target.generation() >= Generation::Gfx9 && matches!(self.ir.convention, Hull | Geometry);
        let is_compute = self.ir.convention == Compute;
        let descriptor = match self.os {
            Os::Mesa if is_compute => DescriptorSource::Arguments,
            Os::Mesa => DescriptorSource::BehindArguments,
            Os::Pal => DescriptorSource::Table {
                low: if is_merged { 8 } else { 0 },
                high: self.ir.attributes.git_ptr_high,
                offset: if is_compute { 16 } else { 0 },
            },
            Os::Unknown | Os::Hsa => DescriptorSource::Symbols,
        };
        ScratchSource { descriptor, wave_offset: if is_merged { 5 } else { user_sgprs } }
    }

    /// Ends the function. Integers leave in SGPRs and floats in VGPRs.
    pub(super) fn return_values(&mut self, mut values: &[ir::Value]) -> Result<(), Error> {
        let function = self.ir;
        if function.returns.is_empty() {
            self.push(Inst::new(Op::End, &[], &[]));
            return Ok(());
        }
        let mut outputs = Registers { sgprs: SmallVec::new(), vgprs: SmallVec::new() };
        for part in &function.returns {
            let words = if part.ty.is_float() { &mut outputs.vgprs } else { &mut outputs.sgprs };
            let lanes = values.split_off(..part.lanes as usize).unwrap_or_default();
            for lanes in lanes.chunks(self.lanes_per_register(part.ty)) {
                match (part.ty, lanes) {
                    (_, &[low, high]) => words.push(self.join_values(low, high)),
                    (Type::I64, _) => words.extend(self.pair(lanes[0])),
                    (Type::I1, _) => words.push(self.extended(lanes[0], false)),
                    (Type::F16, _) if !self.target.has_16bit_insts() && !self.ir.is_undef(lanes[0]) => {
                        words.push(self.valu(Opcode::VCvtF32F16, [self.float_source(lanes[0])]));
                    }
                    _ => words.push(self.word(lanes[0])),
                }
            }
        }
        outputs.check("results")?;
        let srcs: [Operand; 2] = [self.sgpr_tuple(&outputs.sgprs), self.tuple(&outputs.vgprs, File::Vgpr)];
        self.push(Inst::new(Op::Return, &[], &srcs));
        Ok(())
    }
}
