//! The changes that can be made to one instruction.

use std::collections::HashMap;

use amdgcn_isa::{Cond, Format, Inst, Mods, OpFlags, Opcode, Operand, OperandType, Target, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Another operation on the same operands.
    Operation,
    /// The opposite comparison.
    Comparison,
    /// Another value of a constant operand.
    Constant,
    /// `s_nop` in place of a move, a wait, `s_wqm` or an image instruction.
    Deletion,
    /// Another constant that gives the same result. It is tried, but not counted.
    Void,
}

/// Words in the names of operations that may be mistaken for each other, in both directions.
const OPPOSITES: [(&str, &str); 20] = [
    ("add", "sub"),
    ("add", "subrev"),
    ("add", "mul"),
    ("addc", "subb"),
    ("add3", "xor3"),
    ("min", "max"),
    ("min3", "max3"),
    ("med3", "max3"),
    ("and", "or"),
    ("xor", "and"),
    ("lshl", "lshr"),
    ("lshlrev", "lshrrev"),
    ("floor", "ceil"),
    ("rndne", "trunc"),
    ("fract", "floor"),
    ("sin", "cos"),
    ("exp", "log"),
    ("rcp", "rsq"),
    ("sqrt", "rsq"),
    ("lo", "hi"),
];

/// Multiply-adds, which become their product.
const WITHOUT_ADDEND: [(Opcode, Opcode); 6] = [
    (Opcode::VFmaF32, Opcode::VMulF32),
    (Opcode::VFmacF32, Opcode::VMulF32),
    (Opcode::VMadF32, Opcode::VMulF32),
    (Opcode::VMacF32, Opcode::VMulF32),
    (Opcode::VFmacF16, Opcode::VMulF16),
    (Opcode::VPkFmaF16, Opcode::VPkMulF16),
];

/// Its bit in the mask of `v_cmp_class`.
const SIGNALLING_NAN: u32 = 1;

pub struct Changes {
    target: Target,
    /// The operations that each may become.
    mistakes: Vec<(Opcode, Opcode)>,
}

impl Changes {
    pub fn new(target: Target) -> Self {
        let is_alu = |op: &Opcode| matches!(op.info().unit(), Unit::Salu | Unit::Valu);
        let named: HashMap<String, Opcode> =
            Opcode::all().filter(is_alu).map(|op| (op.name(target), op)).collect();
        let mut mistakes = WITHOUT_ADDEND.to_vec();
        for (name, op) in Opcode::all().filter(is_alu).map(|op| (op.name(target), op)) {
            for (word, other) in OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
                let mistaken = name.replacen(&format!("_{word}_"), &format!("_{other}_"), 1);
                mistakes.extend(named.get(&mistaken).filter(|_| mistaken != name).map(|&other| (op, other)));
            }
        }
        Self { target, mistakes }
    }

    /// What an instruction may become, apart from nothing.
    pub fn of(&self, inst: &Inst) -> Vec<(Kind, Inst)> {
        if let Some([x, y]) = inst.split_dual() {
            let first = self.of(&x).into_iter().map(|(kind, x)| (kind, Inst::dual(&x, &y)));
            return first
                .chain(self.of(&y).into_iter().map(|(kind, y)| (kind, Inst::dual(&x, &y))))
                .collect();
        }
        let with = |op: Opcode| {
            let srcs = inst.srcs.iter().copied().take(op.info().srcs.len()).collect();
            Inst { op, srcs, ..inst.clone() }
        };
        let operations = self.mistakes.iter().filter(|&&(op, _)| op == inst.op);
        let mut changes: Vec<_> = operations.map(|&(_, op)| (Kind::Operation, with(op))).collect();
        changes.extend(opposite(inst.op).map(|op| (Kind::Comparison, with(op))));
        if matches!(inst.op, Opcode::VCndmaskB32 | Opcode::SCselectB32) {
            let mut swapped = inst.clone();
            swapped.srcs.swap(0, 1);
            changes.push((Kind::Operation, swapped));
        }
        changes.extend(
            self.wrong_constants(inst)
                .map(|changed| (if is_void(inst, &changed) { Kind::Void } else { Kind::Constant }, changed)),
        );
        changes.retain(|(_, changed)| changed != inst);
        changes
    }

    fn wrong_constants(&self, inst: &Inst) -> impl Iterator<Item = Inst> {
        let is_alu = matches!(inst.unit(), Unit::Salu | Unit::Valu) && !inst.op.info().has(OpFlags::BRANCH);
        let constants =
            (0..inst.srcs.len()).filter(move |_| is_alu).filter_map(|index| match inst.srcs[index] {
                Operand::Const(bits) => Some((index, bits, inst.src_type(index)?)),
                _ => None,
            });
        let operands = constants.flat_map(|(index, bits, ty)| {
            wrong(bits, ty, inst.op, self.target).map(|bits| {
                let mut changed = inst.clone();
                changed.srcs[index] = Operand::Const(bits);
                changed
            })
        });
        let has_immediate =
            is_alu && inst.op.info().format == Format::Sopk && !inst.op.info().has(OpFlags::SIDE_EFFECTS);
        operands.chain(has_immediate.then(|| inst.clone().with_mods(Mods::Imm(inst.imm().wrapping_add(1)))))
    }
}

/// Whether a wrong constant does no more than widen a mask beyond the end of its register, or take in signalling NaNs,
/// which LLVM need not tell from quiet ones.
fn is_void(old: &Inst, new: &Inst) -> bool {
    use Operand::Const;
    let mask = |width: u32, first: u32| ((1u64 << (width % 64)) - 1) << (first % 64);
    match (old.op, &old.srcs[..], &new.srcs[..]) {
        (Opcode::SBfmB64, &[Const(a), Const(b)], &[Const(c), Const(d)]) => mask(a, b) == mask(c, d),
        (Opcode::VCmpClassF32, &[_, Const(a)], &[_, Const(b)]) => a ^ b == SIGNALLING_NAN,
        _ => false,
    }
}

pub fn may_be_deleted(inst: &Inst) -> bool {
    use Opcode::*;
    matches!(inst.op, VMovB32 | SMovB32 | SMovB64 | SWqmB32 | SWqmB64 | Image)
        || inst.op.info().has(OpFlags::WAIT)
}

fn opposite(op: Opcode) -> Option<Opcode> {
    let turn = |cond: Cond| match cond {
        Cond::Eq => Cond::Lg,
        Cond::Lg => Cond::Eq,
        Cond::Lt => Cond::Ge,
        Cond::Le => Cond::Gt,
        Cond::Gt => Cond::Le,
        Cond::Ge => Cond::Lt,
        _ => Cond::ALL[(cond as usize ^ 15) - 1],
    };
    match op {
        Opcode::VCmp(cond, ty) => Some(Opcode::VCmp(turn(cond), ty)),
        Opcode::VCmpx(cond, ty) => Some(Opcode::VCmpx(turn(cond), ty)),
        Opcode::SCmp(cond, ty) => Some(Opcode::SCmp(turn(cond), ty)),
        Opcode::SCmpk(cond, ty) => Some(Opcode::SCmpk(turn(cond), ty)),
        _ => None,
    }
}

/// Two wrong values of a constant: one that is near, and its opposite. What a move or a select passes on may be of
/// either type, and counts as a float where it looks like one.
fn wrong(bits: u32, ty: OperandType, op: Opcode, target: Target) -> [u32; 2] {
    let is_move = matches!(op, Opcode::VMovB32 | Opcode::SMovB32 | Opcode::VCndmaskB32 | Opcode::SCselectB32);
    let looks_like_float = bits == 0 || f32::from_bits(bits).abs() >= 1e-20;
    let ty = if is_move && looks_like_float { OperandType::F32 } else { ty };
    let single = f32::from_bits(bits);
    let (near, opposite) = match ty {
        OperandType::F16 | OperandType::PkF16 if bits == 0 => ([0x3c00; 2], 0xbc00),
        OperandType::F16 | OperandType::PkF16 => {
            ([1 << 10, !0 << 10].map(|by| bits.wrapping_add(by)), bits ^ 0x8000)
        }
        OperandType::F32 if single == 0.0 => ([1f32.to_bits(); 2], (-1f32).to_bits()),
        OperandType::F32 => ([2.0, 0.5].map(|by| (single * by).to_bits()), (-single).to_bits()),
        _ => ([1, !0].map(|by| bits.wrapping_add(by)), !bits),
    };
    let is_inline = |bits| amdgcn_isa::is_inline(bits, ty, target);
    [near[usize::from(is_inline(near[0]) != is_inline(bits))], opposite]
}

#[cfg(test)]
mod tests {
    use amdgcn_isa::RegRange;

    use super::*;

    #[test]
    fn a_wider_mask_is_void_only_at_the_end_of_its_register() {
        let mask = |width, first| {
            Inst::new(Opcode::SBfmB64, &[RegRange::sgprs(0, 2)], &[width, first].map(Operand::Const))
        };
        assert!(is_void(&mask(17, 47), &mask(18, 47)));
        assert!(!is_void(&mask(16, 47), &mask(17, 47)));
        assert!(!is_void(&mask(17, 47), &mask(17, 48)));
    }
}
