//! `memcpy`, `memmove` and `memset`.

use amdgcn_ir::{Inst, MemoryAccess};

use super::interpreter::{ACCESS_COST, Interpreter};
use super::outcome::Undefined;
use super::races::Mobility;
use crate::math::lanes;
use crate::world::{Address, Space, Word};

/// A longer transfer counts as one that does not end.
const MOST_BYTES: u64 = 1 << 16;

/// What one lane transfers.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    to: Address,
    from: Option<Address>,
    bytes: u64,
}

impl Span {
    /// Whether it writes any of the `bytes` from `start` on.
    fn writes(self, start: Address, bytes: u64) -> bool {
        self.to < start.plus(bytes) && start < self.to.plus(self.bytes)
    }

    /// The offset and the size of each piece. Whole dwords keep the tolerance of a float.
    fn pieces(self) -> impl Iterator<Item = (u64, u32)> {
        let dwords = (0..self.bytes & !3).step_by(4).map(|offset| (offset, 4));
        dwords.chain((self.bytes & !3..self.bytes).map(|offset| (offset, 1)))
    }
}

impl Interpreter<'_> {
    /// Without a source, it fills.
    pub(super) fn transfer(
        &mut self,
        inst: Inst,
        to: MemoryAccess,
        from: Option<MemoryAccess>,
        may_overlap: bool,
    ) {
        let mut spans = Vec::new();
        for lane in lanes(self.active) {
            match self.span(inst, to, from, may_overlap, lane) {
                // A helper writes only to its own stack.
                Ok(Some(span))
                    if self.live() >> lane & 1 == 1 || matches!(span.to.space, Space::Scratch { .. }) =>
                {
                    spans.push((lane, span));
                }
                Ok(_) => {}
                Err(why) => self.spoil(1 << lane, why, Some(inst)),
            }
        }
        self.note_overlaps(&spans);
        let data: Vec<Vec<Word>> =
            spans.iter().map(|&(lane, span)| self.source_words(inst, lane, span)).collect();
        self.outcome.steps += 1 + spans.iter().map(|(_, span)| span.bytes / 16).max().unwrap_or(0);
        let now = self.moment(Mobility::Plain);
        for (&(lane, span), data) in spans.iter().zip(data) {
            // A compiler cannot tell that a flat store is to the stack, and keeps the helpers from it.
            let is_skipped = to.space == amdgcn_ir::AddressSpace::Flat && self.live() >> lane & 1 == 0;
            for ((offset, bytes), word) in span.pieces().zip(data) {
                let address = span.to.plus(offset);
                let word =
                    self.settled(now, lane, address, bytes, if is_skipped { Word::UNKNOWN } else { word });
                self.write(lane, address, bytes, word);
            }
        }
    }

    /// `None` if there are no bytes, for which any pointer will do.
    fn span(
        &self,
        inst: Inst,
        to: MemoryAccess,
        from: Option<MemoryAccess>,
        may_overlap: bool,
        lane: usize,
    ) -> Result<Option<Span>, Undefined> {
        let operands = self.function.operands(inst);
        let bytes = match self.values.get(operands[operands.len() - 1], lane).known() {
            Some(0) => return Ok(None),
            Some(bytes @ ..=MOST_BYTES) => bytes,
            Some(_) => return Err(Undefined::Endless),
            None => return Err(Undefined::Branch),
        };
        let start = |access, operands| {
            let start = self.pointee(access, operands, lane);
            start
                .filter(|&start| self.plan.objects.allows(start, bytes) && start < start.plus(bytes))
                .ok_or(Undefined::Write)
        };
        let from = from.map(|from| start(from, &operands[to.space.pointer_len()..])).transpose()?;
        let span = Span { to: start(to, operands)?, from, bytes };
        let is_forbidden =
            !may_overlap && from.is_some_and(|from| from != span.to && span.writes(from, bytes));
        if is_forbidden { Err(Undefined::Write) } else { Ok(Some(span)) }
    }

    /// Lanes take their turns piece by piece, in an order that is the compiler's choice.
    fn note_overlaps(&mut self, spans: &[(usize, Span)]) {
        let Some(races) = &mut self.races else { return };
        for &(_, span) in spans {
            let meets = |&(_, other): &(usize, Span)| {
                other != span
                    && std::iter::once(other.to)
                        .chain(other.from)
                        .any(|start| span.writes(start, other.bytes))
            };
            if spans.iter().any(meets) {
                races.spoil(span.to, span.bytes);
            }
        }
    }

    /// The data for each piece.
    fn source_words(&mut self, inst: Inst, lane: usize, span: Span) -> Vec<Word> {
        self.outcome.work += ACCESS_COST * span.bytes.div_ceil(16);
        let Some(from) = span.from else {
            let operands = self.function.operands(inst);
            let dword = self.output(operands[operands.len() - 2], lane).map_bits(|byte| byte * 0x0101_0101);
            return span.pieces().map(|_| dword.word()).collect();
        };
        let now = self.moment(Mobility::Plain);
        self.world.memory.pin(from, span.bytes);
        let read = |(offset, bytes)| match self.is_settled(now, lane, from.plus(offset), bytes) {
            true => self.world.memory.load_bytes(from.plus(offset), bytes),
            false => Word::UNKNOWN,
        };
        span.pieces().map(read).collect()
    }
}
