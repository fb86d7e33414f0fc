//! What a wave of pixels has exported so far.

use std::collections::BTreeMap;

use amdgcn_isa::ExportMods;

use super::refusal::Refusal;
use crate::math::{MAX_LANES, Row, lanes};
use crate::world::NULL_EXPORT;

/// The targets before it are the colours.
pub const DEPTH_EXPORT: u8 = 8;

#[derive(Default)]
pub struct Exports {
    pub targets: BTreeMap<u8, Exported>,
    /// The pixels that the last export to say so has left alive.
    pub valid: Option<u64>,
}

pub struct Exported {
    pub rows: [Row; 4],
    pub lanes: u64,
    /// A bit for each row that holds something.
    pub enabled: u8,
    pub is_compressed: bool,
}

impl Exports {
    /// `enabled` is the instruction's `en` field.
    pub fn note(&mut self, mods: ExportMods, enabled: u8, exec: u64, rows: [&Row; 4]) -> Result<(), Refusal> {
        self.valid = mods.valid_mask.then_some(exec).or(self.valid);
        if mods.target > NULL_EXPORT {
            return Err(Refusal::Export(mods.target));
        } else if mods.target == NULL_EXPORT || enabled == 0 {
            return Ok(());
        }
        // A compressed export has two bits for each of its two rows.
        let enabled = if mods.compressed { enabled & 1 | enabled >> 1 & 2 } else { enabled };
        let empty =
            || Exported { rows: [[0; MAX_LANES]; 4], lanes: 0, enabled: 0, is_compressed: mods.compressed };
        let exported = self.targets.entry(mods.target).or_insert_with(empty);
        exported.lanes |= exec;
        exported.enabled |= enabled;
        for index in lanes(enabled.into()) {
            lanes(exec).for_each(|lane| exported.rows[index][lane] = rows[index][lane]);
        }
        Ok(())
    }
}
