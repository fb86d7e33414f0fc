//! The export formats of `SPI_SHADER_COL_FORMAT` and `SPI_SHADER_Z_FORMAT`.

use amdgcn_isa::Generation;

use crate::hardware::Exported;
use crate::math::{Format, MAX_LANES, Row};

/// In the order of the registers' values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Zero,
    R32,
    Gr32,
    Ar32,
    Fp16,
    Unorm16,
    Snorm16,
    Uint16,
    Sint16,
    Abgr32,
}

use ExportFormat::*;

impl ExportFormat {
    /// From the low four bits.
    pub fn new(field: u32) -> Option<Self> {
        [Zero, R32, Gr32, Ar32, Fp16, Unorm16, Snorm16, Uint16, Sint16, Abgr32]
            .get(field as usize & 0xf)
            .copied()
    }

    pub fn is_packed(self) -> bool {
        matches!(self, Fp16 | Unorm16 | Snorm16 | Uint16 | Sint16)
    }

    /// The register of the export that holds a channel.
    fn source(self, channel: usize, generation: Generation) -> Option<usize> {
        match (self, channel) {
            _ if self.is_packed() => Some(channel / 2),
            (Ar32, 3) if generation >= Generation::Gfx10 => Some(1),
            (R32 | Gr32 | Ar32, 0) | (Gr32, 1) | (Ar32, 3) | (Abgr32, _) => Some(channel),
            _ => None,
        }
    }

    /// One channel in each lane, as an f32 or an integer of 32 bits, if it was exported.
    pub fn channel(self, exported: &Exported, channel: usize, generation: Generation) -> Option<Row> {
        let source = self.source(channel, generation).filter(|source| exported.enabled >> source & 1 == 1)?;
        Some(exported.rows[source].map(|dword| {
            let half = (dword >> (channel % 2 * 16)) as u16;
            match self {
                Fp16 => (Format::Half.decode(half.into()) as f32).to_bits(),
                Unorm16 => (f32::from(half) / 65535.0).to_bits(),
                Snorm16 => (f32::from(half as i16) / 32767.0).max(-1.0).to_bits(),
                Uint16 => half.into(),
                Sint16 => half as i16 as u32,
                _ => dword,
            }
        }))
    }

    /// All four. One that was not exported is zero.
    pub fn channels(self, exported: &Exported, generation: Generation) -> [Row; 4] {
        [0, 1, 2, 3].map(|channel| self.channel(exported, channel, generation).unwrap_or([0; MAX_LANES]))
    }
}
