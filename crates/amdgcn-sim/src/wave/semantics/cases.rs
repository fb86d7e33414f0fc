//! Float operations on sources of which little is unknown, settled by trying each case.

use amdgcn_isa::OperandType;
use smallvec::{SmallVec, smallvec};

use super::args::{Args, Eval};
use crate::wave::bits::Bits;

/// One sign of a source, with its least and its greatest magnitude.
type Case = [u64; 2];

/// The bits in which the result can vary, if the sources vary only in ways that can be tried.
pub fn varying_bits(evaluate: Eval, x: &Args, value: u64) -> Option<u64> {
    let [a, b, c] = [cases(x, 0, x.a)?, cases(x, 1, x.b)?, cases(x, 2, x.c)?];
    let mut varying = 0;
    for number in 0..a.len() * b.len() * c.len() {
        let (a, b, c) = (a[number % a.len()], b[number / a.len() % b.len()], c[number / a.len() / b.len()]);
        let at = |ends: usize| {
            let [a, b, c] = [a[ends & 1], b[ends >> 1 & 1], c[ends >> 2]].map(Bits::known);
            evaluate(&Args { a, b, c, ..*x })
        };
        let result = at(0);
        if (1..8).any(|ends| at(ends) != result) {
            return None;
        }
        varying |= result.unknown | result.value ^ value;
    }
    Some(varying)
}

/// A float may have an unknown sign, and an unknown fraction if that is to be flushed.
fn cases(x: &Args, index: usize, source: Bits) -> Option<SmallVec<[Case; 2]>> {
    if source.is_known() {
        return Some(smallvec![source.bounds()]);
    }
    let float = match x.op.info().srcs.get(index)? {
        OperandType::F32 | OperandType::Mix => x.single,
        OperandType::F64 => x.double,
        OperandType::F16 => x.half,
        OperandType::PkF16 if x.width == 16 => x.half,
        _ => return None,
    };
    let sign = source.unknown & float.format.sign_bit();
    let [least, most] = source.bounds().map(|bound| bound & !sign);
    let is_flushed = float.flush_inputs && float.format.is_denormal(most);
    (least == most || is_flushed).then(|| smallvec![[least, most], [least | sign, most | sign]])
}
