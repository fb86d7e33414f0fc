//! Random instructions of a given opcode. Many are illegal: the encoder picks the others.

use amdgcn_isa::*;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub struct Generator {
    target: Target,
    rng: TestRng,
}

impl Generator {
    pub fn new(target: Target) -> Self {
        Self { target, rng: TestRng::deterministic_rng(RngAlgorithm::XorShift) }
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.rng.next_u32() % limit
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    /// Zero, or now and then any number of this many bits.
    fn rarely(&mut self, width: u32) -> u8 {
        if self.one_in(3) { self.below(1 << width) as u8 } else { 0 }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// A number of any magnitude.
    fn number(&mut self) -> i32 {
        self.rng.next_u32() as i32 >> self.below(32)
    }

    fn vgprs(&mut self, count: u8) -> RegRange {
        let limit = self.pick(&[128, 128, 256]);
        RegRange::vgprs(self.below(limit) as u16, count)
    }

    fn sgprs(&mut self, count: u8) -> RegRange {
        let step = self.pick(&[1, 4, 4]);
        RegRange::sgprs(self.below(100 / step) as u16 * step as u16, count)
    }

    fn scalar(&mut self, count: u8) -> RegRange {
        match self.below(8) {
            0 => RegRange::new(
                self.pick(&[Reg::VCC_LO, Reg::EXEC_LO, Reg::M0, Reg::NULL, Reg::ttmp(4)]),
                count,
            ),
            _ => self.sgprs(count),
        }
    }

    fn maybe(&mut self, range: RegRange) -> Operand {
        if range.count == 0 || self.one_in(3) { Operand::Off } else { range.into() }
    }

    fn constant(&mut self, ty: OperandType) -> Operand {
        let bits = match self.below(3) {
            0 => self.below(90).wrapping_sub(20),
            1 => self.pick(&[0x3c00, 0xc400, 0x3118, 0x3f80_0000, 0xbf00_0000, 0x3e22_f983, 0x3c00_3c00]),
            _ => self.number() as u32,
        };
        match ty {
            OperandType::B64 | OperandType::I64 => {
                Operand::constant64(self.pick(&[bits.into(), 4f64.to_bits()])).unwrap_or(Operand::Const(bits))
            }
            OperandType::F64 => {
                let bits = self.pick(&[bits as i32 as u64, u64::from(bits) << 32, 4f64.to_bits()]);
                Operand::double(bits).unwrap_or(Operand::Const(0))
            }
            _ => Operand::Const(bits),
        }
    }

    fn register(&mut self, ty: OperandType, is_vector: bool) -> RegRange {
        let count = ty.dwords(self.target);
        match ty {
            OperandType::Mask if self.one_in(2) => self.target.vcc(),
            OperandType::Mask => self.sgprs(count),
            _ if is_vector && ty != OperandType::Scalar => self.vgprs(count),
            _ => self.scalar(count),
        }
    }

    fn alu(&mut self, op: Opcode) -> Inst {
        let (info, mut inst) = (op.info(), Inst::new(op, &[], &[]));
        for &ty in op.def_types(self.target) {
            inst.defs.push(self.register(ty, info.unit().is_vector()));
        }
        for (index, &ty) in info.srcs.iter().enumerate() {
            inst.srcs.push(match self.below(6) {
                _ if info.tied_src() == Some(index) => inst.defs[0].into(),
                _ if matches!(op, Opcode::VSwapB32 | Opcode::VSwapB16) => inst.defs[1].into(),
                0 => self.constant(ty),
                choice => self.register(ty, info.unit().is_vector() && choice > 1).into(),
            });
        }
        inst
    }

    fn valu_mods(&mut self, op: Opcode) -> ValuMods {
        let (info, default) = (op.info(), Inst::new(op, &[], &[]).valu_mods());
        let op_sel_hi = if info.format == Format::Vop3p { self.rarely(info.srcs.len() as u32) } else { 0 };
        ValuMods {
            neg: self.rarely(3),
            abs: self.rarely(3),
            op_sel: self.rarely(4),
            op_sel_hi: default.op_sel_hi ^ op_sel_hi,
            clamp: self.one_in(4),
            omod: [Omod::None, Omod::Mul2, Omod::Mul4, Omod::Div2][usize::from(self.rarely(2))],
        }
    }

    fn valu(&mut self, op: Opcode) -> Mods {
        let (mods, fetch_inactive) = (self.valu_mods(op), self.one_in(3));
        let (control, bound_ctrl) = (self.below(0x171) as u16, self.one_in(2));
        let (row_mask, bank_mask) = (self.rarely(4), self.rarely(4));
        let sdwa = Sdwa {
            src_sel: [self.pick(&SdwaSel::ALL), self.pick(&SdwaSel::ALL)],
            sext: self.rarely(2),
            dst_sel: self.pick(&SdwaSel::ALL),
            dst_unused: self.pick(&[SdwaUnused::Pad, SdwaUnused::Sext, SdwaUnused::Preserve]),
        };
        match self.below(16) {
            0 => Mods::None,
            1..4 => Mods::Dpp(mods, Dpp::Row { control, row_mask, bank_mask, bound_ctrl, fetch_inactive }),
            4 => Mods::Dpp(mods, Dpp::Lanes8 { select: [(); 3].map(|()| self.rarely(8)), fetch_inactive }),
            5..8 => Mods::Sdwa(mods, sdwa),
            _ => Mods::Valu(mods),
        }
    }

    fn attribute(&mut self) -> Attribute {
        Attribute { index: self.rarely(6), channel: self.rarely(2), high: self.one_in(3) }
    }

    pub fn inst(&mut self, op: Opcode) -> Inst {
        if let Some(mem_op) = op.mem_op() {
            return self.memory(op, mem_op);
        }
        let (info, mut inst) = (op.info(), self.alu(op));
        inst.mods = match info.format {
            Format::Valu | Format::Vop3p => self.valu(op),
            Format::Sopp if info.has(OpFlags::BRANCH) => {
                inst.srcs.push(Operand::Const(self.number() as u32));
                Mods::None
            }
            Format::Sopp | Format::Sopk if !info.has(OpFlags::NO_IMM) => Mods::Imm(self.number() as u16),
            _ if op.is_message_with_result() => Mods::Imm(self.below(256) as u16),
            Format::Vintrp | Format::InterpF16 => Mods::Interp(self.valu_mods(op), self.attribute()),
            Format::Vinterp => Mods::Vinterp { valu: self.valu_mods(op), wait_exp: self.rarely(3) },
            Format::LdsDir => {
                let attribute =
                    if op == Opcode::LdsParamLoad { self.attribute() } else { Attribute::default() };
                Mods::LdsDir(LdsDirMods { attribute, wait_vdst: self.rarely(4), wait_vsrc: self.one_in(2) })
            }
            Format::Ds => Mods::Ds(DsMods { offset: self.number() as u16, gds: op.is_always_gds() }),
            Format::Global => Mods::Flat(FlatMods { offset: 0, cache: Cache(self.rarely(2) << 3) }),
            Format::Export => {
                inst.srcs = (0..4)
                    .map(|_| self.vgprs(1))
                    .collect::<Vec<_>>()
                    .iter()
                    .map(|&src| self.maybe(src))
                    .collect();
                let [done, compressed, valid_mask, row] = [(); 4].map(|()| self.one_in(3));
                Mods::Export(ExportMods { target: self.below(64) as u8, done, compressed, valid_mask, row })
            }
            Format::Vopd => return self.dual(),
            _ => Mods::None,
        };
        inst
    }

    fn dual(&mut self) -> Inst {
        static HALVES: std::sync::LazyLock<Vec<Opcode>> =
            std::sync::LazyLock::new(|| Opcode::all().filter(|&op| dual_number(op).is_some()).collect());
        let [x, y] = [self.pick(&HALVES), self.pick(&HALVES)].map(|op| self.alu(op));
        Inst::dual(&x, &y)
    }

    fn memory(&mut self, op: Opcode, mem_op: MemOp) -> Inst {
        let (value_dwords, data_dwords) = (mem_op.value_dwords(self.target), mem_op.data_dwords(self.target));
        let (offset, cache) = (self.number(), Cache(self.rarely(5)));
        let returns = mem_op.is_load() || !mem_op.is_store() && self.one_in(2);
        let (mut result, data) = (self.vgprs(value_dwords), self.vgprs(data_dwords));
        let (address_dwords, scalar_dwords) = (self.below(3) as u8, self.below(3) as u8);
        let (address, scalar) = (self.vgprs(address_dwords), self.sgprs(scalar_dwords));
        let (address, scalar, stored) = (self.maybe(address), self.maybe(scalar), self.maybe(data));
        let (srcs, mods) = match op {
            Opcode::SLoad(_) | Opcode::SBufferLoad(_) => {
                result = self.sgprs(value_dwords);
                let base = self.sgprs(if matches!(op, Opcode::SLoad(_)) { 2 } else { 4 });
                (vec![base.into(), scalar], Mods::Smem(SmemMods { offset, cache }))
            }
            Opcode::Buffer(_) | Opcode::TBuffer(_) => {
                let [offen, idxen, addr64, tfe] = [(); 4].map(|()| self.one_in(3));
                let mods = BufferMods {
                    offset: offset as u32,
                    offen,
                    idxen,
                    addr64,
                    tfe,
                    cache,
                    format: self.rarely(7),
                };
                result = RegRange::new(data.first, value_dwords + u8::from(tfe));
                let scalar = if self.one_in(4) { self.constant(OperandType::B32) } else { scalar };
                (vec![self.sgprs(4).into(), address, scalar, stored], Mods::Buffer(mods))
            }
            Opcode::Ds(_) => {
                let srcs = [1, value_dwords, value_dwords].map(|count| self.vgprs(count).into());
                (srcs.into(), Mods::Ds(DsMods { offset: offset as u16, gds: self.one_in(4) }))
            }
            _ => (vec![address, scalar, stored], Mods::Flat(FlatMods { offset, cache })),
        };
        Inst::new(op, &[result][..usize::from(returns)], &srcs).with_mods(mods)
    }
}
