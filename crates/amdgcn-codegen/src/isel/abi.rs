//! The start and the end of a function: takes the arguments from where the [`Abi`](crate::abi::Abi) says they
//! arrive, and puts the results where they leave.

use amdgcn_ir::{self as ir, Param, Type};
use amdgcn_isa::Opcode;
use smallvec::SmallVec;

use super::selector::Selector;
use super::word::Word;
use crate::abi::{Home, lanes_per_register};
use crate::mir::{self, Inst, Op, Operand, RegFile};
use crate::scratch;

impl Selector<'_> {
    /// Defines the arguments.
    pub(super) fn enter_function(&mut self) {
        let (function, inputs) = (self.ir, &self.abi.inputs);
        let registers = [self.fresh_sgprs(inputs.sgprs.into()), self.fresh_vgprs(inputs.vgprs.into())];
        self.inputs = registers.map(|operand| self.out.values.of(&operand).into());
        self.push(Inst::new(Op::Entry, &registers, &[]));
        for (param, &home) in function.params.iter().zip(&inputs.params) {
            match home {
                Home::Sgpr(first) => self.define_param(param, RegFile::Sgpr, first),
                Home::Vgpr(first) => self.define_param(param, RegFile::Vgpr, first),
                Home::Absent | Home::Kernarg(_) => {}
            }
        }
        self.load_kernel_arguments();
        let is_private = |inst| match self.ir.op(inst) {
            ir::Op::Load(access) | ir::Op::Store(access) | ir::Op::Atomic(_, access) => {
                access.space == ir::AddressSpace::Private
            }
            _ => false,
        };
        if self.ir.all_insts().any(is_private) {
            self.scratch = scratch::descriptor(&mut self.insts[0], &mut self.out.values, self.target);
        }
        if self.wqm.asks_initially_live {
            self.initially_live = self.live_mask();
        }
    }

    /// What a register holds when the function starts.
    pub(super) fn input(&self, file: RegFile, register: u16) -> Word {
        self.inputs[usize::from(file != RegFile::Sgpr)][usize::from(register)].into()
    }

    /// The number of the SGPR in which a value arrives, if it is an input.
    pub(super) fn input_sgpr(&self, value: mir::Value) -> Option<usize> {
        self.inputs[0].iter().position(|&input| input == value)
    }

    fn define_param(&mut self, param: &Param, file: RegFile, first: u16) {
        let ty = self.ir.ty(param.values[0]);
        let registers = (first..).step_by(ty.bits().div_ceil(32) as usize);
        for (lanes, register) in param.values.chunks(lanes_per_register(ty, self.target)).zip(registers) {
            let word = self.input(file, register);
            match ty {
                _ if ty.bits() == 64 => self.define_pair(lanes[0], [word, self.input(file, register + 1)]),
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

    /// Ends the function.
    pub(super) fn return_values(&mut self, mut values: &[ir::Value]) {
        let (function, abi) = (self.ir, self.abi);
        if function.returns.is_empty() {
            return self.push(Inst::new(Op::End, &[], &[]));
        }
        let [mut sgprs, mut vgprs]: [SmallVec<[Word; 32]>; 2] = Default::default();
        for (part, home) in function.returns.iter().zip(&abi.results) {
            let words = if matches!(home, Home::Sgpr(_)) { &mut sgprs } else { &mut vgprs };
            let lanes = values.split_off(..part.lanes as usize).unwrap_or_default();
            for lanes in lanes.chunks(lanes_per_register(part.ty, self.target)) {
                match (part.ty, lanes) {
                    (_, &[low, high]) => words.push(self.join_values(low, high)),
                    _ if part.ty.bits() == 64 => words.extend(self.pair(lanes[0])),
                    (Type::I1, _) => words.push(self.extended(lanes[0], false)),
                    (Type::F16, _) if !self.target.has_16bit_insts() && !self.ir.is_undef(lanes[0]) => {
                        let half = self.float_source(lanes[0]);
                        words.push(self.valu(Opcode::VCvtF32F16, [half]));
                    }
                    _ => words.push(self.word(lanes[0])),
                }
            }
        }
        let srcs: [Operand; 2] = [self.sgpr_tuple(&sgprs), self.tuple(&vgprs, RegFile::Vgpr)];
        self.push(Inst::new(Op::Return, &[], &srcs));
    }
}
