//! A lowering in words, for reports.

use amdgcn_isa::Generation;
use amdgcn_isa::image::{D16Format, ImageCache};

use crate::{Dword, Lowering};

const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

fn spell(dword: Dword, name: impl Fn(usize) -> String) -> String {
    let name = |operand: u8| name(operand.into());
    match dword {
        Dword::Whole(operand) => name(operand),
        Dword::Low(low) => format!("{}|-", name(low)),
        Dword::Pair(low, high) => format!("{}|{}", name(low), name(high)),
        Dword::Spare => "-".to_owned(),
    }
}

impl Lowering {
    /// The name of an address operand, such as `x` or `dy/dh`; or of a data operand, `data.0`.
    pub fn operand_name(&self, operand: usize) -> String {
        let part = operand.checked_sub(self.desc.address_range().start);
        match part.and_then(|part| self.desc.address_parts().get(part).copied()) {
            Some(part) => part.to_string(),
            None => format!("data.{operand}"),
        }
    }

    /// What an address or data dword holds: `x`, or with halves `x|y` and `slice|-`, low half first.
    pub fn dword_name(&self, dword: Dword) -> String {
        spell(dword, |operand| self.operand_name(operand))
    }

    /// What a dword of [`Self::data`], or else of [`Self::result`], holds: channels such as `r|g` where the
    /// dmask selects them, else numbered lanes; or `status`.
    pub fn data_name(&self, dword: Dword) -> String {
        let desc = &self.desc;
        spell(dword, |lane| match desc.dmask.channels().nth(if desc.base.is_gather() { 0 } else { lane }) {
            _ if desc.has_status() && lane == desc.result_lanes() => "status".to_owned(),
            Some(channel) if desc.has_lane_dmask() => CHANNELS[usize::from(channel)].to_owned(),
            Some(channel) if desc.base.is_gather() => format!("{}.{lane}", CHANNELS[usize::from(channel)]),
            _ => format!("data.{lane}"),
        })
    }

    /// Why the instruction is as it is, in short sentences without a full stop. `slots` is the
    /// number of address operands that it has after allocation, if that is known.
    pub fn reasons(&self, slots: Option<usize>) -> Vec<String> {
        if self.desc.is_empty_read() {
            return vec!["dmask 0 reads no channel, so there is no instruction".to_owned()];
        }
        let reasons = [
            self.width_reason().map(str::to_owned),
            Some(self.address_reason(slots)),
            self.data_reason(),
            self.status_reason(),
            self.cache_reason().map(str::to_owned),
        ];
        reasons.into_iter().flatten().collect()
    }

    fn width_reason(&self) -> Option<&'static str> {
        Some(match (self.desc.a16, self.desc.g16, self.mods.base.is_g16()) {
            (false, false, _) => return None,
            (true, false, _) => "16-bit address operands set a16, and pack two to a dword",
            (false, true, _) => {
                "16-bit derivatives select the g16 opcode, and each direction packs by itself"
            }
            (true, true, true) => "16-bit coordinates set a16, and 16-bit derivatives select the g16 opcode",
            (true, true, false) => "a16 covers both the coordinates and the derivatives on this chip",
        })
    }

    fn address_reason(&self, allocated_slots: Option<usize>) -> String {
        let (dwords, slots, chip) = (self.address.len(), self.slots.len(), self.target.chip());
        let unit = self.target.image_unit();
        if dwords == 1 {
            return "the address is one register".to_owned();
        }
        if slots == 1 {
            let cause = match self.target.generation() {
                generation if generation < Generation::Gfx10 => format!("{chip} has no NSA form"),
                _ if !self.target.has_nsa() => "nsa-encoding is off".to_owned(),
                _ => format!("NSA is stable up to 5 dwords on {chip}"),
            };
            return format!("{cause}, so the {dwords} address dwords are one tuple");
        }
        let form = if unit.always_lists_address() { "the encoding" } else { "NSA" };
        match allocated_slots {
            Some(1) => "the address registers are consecutive, so the short encoding serves".to_owned(),
            _ if slots == dwords => format!("{form} names each of the {dwords} address registers"),
            _ if self.desc.base.is_bvh() => format!("{form} names each of the ray's {slots} vectors"),
            _ => format!(
                "{form} has {slots} address slots, so the last is a tuple of {}",
                self.slots[slots - 1]
            ),
        }
    }

    fn data_reason(&self) -> Option<String> {
        let chip = self.target.chip();
        if self.data.contains(&Dword::Spare) || self.result.contains(&Dword::Spare) {
            return Some(format!("{chip} packs this d16 data, but needs a register reserved for each value"));
        }
        Some(match self.target.image_unit().d16().filter(|_| self.desc.d16)? {
            D16Format::Packed => "half data sets d16, and packs two to a register".to_owned(),
            D16Format::Unpacked => format!("half data sets d16, which {chip} keeps one to a register"),
        })
    }

    fn status_reason(&self) -> Option<String> {
        let status = self.zeroed.clone().last()?;
        let zeroed = if self.zeroed.start == 0 { "the whole result" } else { "only that" };
        Some(format!("the status is dword {status} of the result, and {zeroed} is zeroed first"))
    }

    fn cache_reason(&self) -> Option<&'static str> {
        let asks_dlc = ImageCache(self.desc.cache.bits).has(ImageCache::DLC);
        let is_gfx10 = self.target.generation() == Generation::Gfx10;
        Some(match self.desc.base.is_atomic() {
            _ if is_gfx10 && asks_dlc && !self.mods.cache.has(ImageCache::DLC) => {
                "dlc is cleared, because on a write it can hang GFX10"
            }
            true if self.mods.returns() => "the result is used, so the atomic returns it over its data",
            true => "the result is unused, so the return bit is clear",
            false if self.desc.cache.volatile => "a volatile access bypasses the near caches",
            false => return None,
        })
    }
}
