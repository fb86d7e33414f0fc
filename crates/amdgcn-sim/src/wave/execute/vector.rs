//! The vector ALU. An operation on known dwords runs over whole rows, and any other lane by lane.

use amdgcn_isa::SdwaUnused;

use super::cross_lane::{LaneSource, dpp_source};
use super::results::Results;
use crate::math::{MAX_LANES, Row, lanes};
use crate::wave::bits::Bits;
use crate::wave::destination::{Destination, Place};
use crate::wave::operation::VectorOperation;
use crate::wave::semantics::{Args, Semantics};
use crate::wave::{Cause, Wave};

/// With fewer active lanes, it does not pay to set up rows.
const FEWEST_LANES_FOR_ROWS: u32 = 4;

/// What an operation on known dwords has computed and not yet written.
struct Rows {
    values: Row,
    carries: u64,
}

impl Wave {
    /// One operation, or the two of a dual instruction. All read their sources before any writes.
    pub(super) fn vector_alu<const N: usize>(
        &mut self,
        operations: &[VectorOperation; N],
    ) -> Result<(), Cause> {
        let exec = self.exec();
        if exec.count_ones() >= FEWEST_LANES_FOR_ROWS {
            let mut rows = [const { Rows { values: [0; MAX_LANES], carries: 0 } }; N];
            if operations.iter().zip(&mut rows).all(|(it, rows)| self.compute_rows(it, exec, rows)) {
                operations
                    .iter()
                    .zip(&rows)
                    .for_each(|(it, rows)| self.commit_rows(&it.destination, exec, rows));
                return Ok(());
            }
        }
        let mut results = [const { Results::new(0) }; N];
        operations.iter().zip(&mut results).try_for_each(|(it, results)| self.compute(it, exec, results))?;
        operations.iter().zip(&mut results).for_each(|(it, results)| self.commit(&it.destination, results));
        Ok(())
    }

    /// Says whether the operation and its sources were fit for it.
    fn compute_rows(&self, vector: &VectorOperation, exec: u64, rows: &mut Rows) -> bool {
        let Some(args) = vector.suits_rows.then(|| self.args(&vector.operation).ok()).flatten() else {
            return false;
        };
        let mut sources = [[0; MAX_LANES]; 4];
        let mut named = vector.sources.iter().zip(&mut sources);
        if !args.are_plain() || !named.all(|(it, row)| it.read_row(&self.registers, exec, args.half, row)) {
            return false;
        }
        let span = exec.trailing_zeros() as usize..MAX_LANES - exec.leading_zeros() as usize;
        let semantics = vector.operation.semantics;
        if let Some(flag) = semantics.flag {
            flag.over_rows(&args, &sources, span.clone(), &mut rows.values);
            rows.carries = low_bits_of(&rows.values) & exec;
        }
        semantics.value.over_rows(&args, &sources, span, &mut rows.values);
        true
    }

    fn commit_rows(&mut self, destination: &Destination, exec: u64, rows: &Rows) {
        match destination.place {
            Place::Vector(def) => self.registers.set_row(def.first, exec, &rows.values),
            place => self.write_mask(place, Bits::known(low_bits_of(&rows.values) & exec)),
        }
        if let Some(carry) = destination.carry {
            self.registers.write_scalar(carry, Bits::known(rows.carries));
        }
    }

    fn compute(&self, vector: &VectorOperation, exec: u64, results: &mut Results) -> Result<(), Cause> {
        let VectorOperation { operation, sources, .. } = vector;
        let (mut args, semantics) = (self.args(operation)?, operation.semantics);
        // The transcendentals with a scalar result run once, whatever `exec` is.
        results.lanes = if matches!(vector.destination.place, Place::Scalar { .. }) { 1 } else { exec };
        // What is the same in every lane is read once.
        let (mut values, half) = ([Bits::ZERO; 4], args.half);
        for (value, source) in values.iter_mut().zip(sources).filter(|(_, source)| !source.varies()) {
            *value = source.modify(self.registers.read(source.operand, 0), 0, half);
        }
        for lane in lanes(results.lanes) {
            for (value, source) in values.iter_mut().zip(sources).filter(|(_, source)| source.varies()) {
                *value = source.modify(self.registers.read(source.operand, lane), lane, half);
            }
            if let Some(dpp) = vector.dpp {
                let raw = match dpp_source(dpp, lane, exec, self.registers.lane_count())? {
                    LaneSource::Lane(from) => self.registers.read(sources[0].operand, from),
                    LaneSource::Zero => Bits::ZERO,
                    LaneSource::Disabled => {
                        results.lanes &= !(1 << lane);
                        continue;
                    }
                };
                values[0] = sources[0].modify(raw, lane, half);
            }
            [args.a, args.b, args.c, args.d] = values;
            args.lane = lane as u32;
            results.values[lane] =
                if operation.is_per_half { on_halves(semantics, &args) } else { semantics.evaluate(&args) };
            if let Some(flag) = semantics.flag {
                results.flags = results.flags | flag(&args).low(1) << lane as u32;
            }
        }
        Ok(())
    }

    /// Applies the result modifiers and writes every destination.
    pub(super) fn commit(&mut self, destination: &Destination, results: &mut Results) {
        let Results { lanes: active, values, flags } = results;
        if let Some(float) = destination.modified.map(|format| self.float(format)) {
            lanes(*active).for_each(|lane| values[lane] = destination.modify(float, values[lane]));
        }
        match destination.place {
            Place::Scalar { def, width } => self.registers.write_scalar(def, values[0].low(width)),
            Place::Vector(def) => {
                for (reg, shift) in def.regs().zip([0, 32]) {
                    lanes(*active).for_each(|lane| self.registers.set_lane(reg, lane, values[lane] >> shift));
                }
            }
            Place::Field { def, first, width, rest } => {
                for lane in lanes(*active) {
                    let (value, old) = (values[lane], self.registers.lane(def.first, lane));
                    let dword = match rest {
                        SdwaUnused::Pad => value.low(width) << first,
                        SdwaUnused::Sext => value.sign_extend(width) << first,
                        SdwaUnused::Preserve => old.with_field(first, width, value),
                    };
                    self.registers.set_lane(def.first, lane, dword);
                }
            }
            place => {
                let bits = lanes(*active).map(|lane| values[lane].low(1) << lane as u32);
                self.write_mask(place, bits.fold(Bits::ZERO, |mask, bit| mask | bit));
            }
        }
        if let Some(carry) = destination.carry {
            self.registers.write_scalar(carry, *flags);
        }
    }

    fn write_mask(&mut self, place: Place, mask: Bits) {
        if let Place::Mask(defs) = place {
            defs.into_iter().flatten().for_each(|def| self.registers.write_scalar(def, mask));
        }
    }
}

/// Bit 0 of each lane, as a lane mask.
fn low_bits_of(row: &Row) -> u64 {
    row.iter().enumerate().fold(0, |mask, (lane, dword)| mask | u64::from(dword & 1) << lane)
}

fn on_halves(semantics: Semantics, args: &Args) -> Bits {
    let half = |first| {
        let [a, b, c] = [args.a, args.b, args.c].map(|source| source.field(first, 16));
        semantics.evaluate(&Args { a, b, c, ..*args }).low(16) << first
    };
    half(0) | half(16)
}
