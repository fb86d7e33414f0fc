//! Reads one image instruction in llvm-mc's syntax.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use super::print::{FLAG_NAMES, GFX12_ATOMICS, direction, hint_name};
use super::scanner::{Registers, Scanner, SyntaxError, fail};
use super::{
    AtomicOp, BaseOp, Dim, Dmask, Field, ImageCache, ImageFlags, ImageInst, ImageMods, RayQuery, Sampling,
    Slots,
};
use crate::cache_names::{CACHE_NAMES, SCOPE_NAMES};
use crate::{Generation, RegRange, Target};

/// The modifiers in the order that llvm-mc demands. Those of one row may be swapped.
const ORDER: [&[&str]; 10] = [
    &["dmask"],
    &["dim"],
    &["unorm"],
    &["glc", "slc", "dlc", "scc", "th", "scope"],
    &["r128"],
    &["a16"],
    &["tfe"],
    &["lwe"],
    &["da"],
    &["d16"],
];

/// GFX12's other spellings.
const GFX12_ALIASES: [(&str, BaseOp); 8] = [
    ("image_atomic_fmin", BaseOp::Atomic(AtomicOp::MinFlt)),
    ("image_atomic_fmax", BaseOp::Atomic(AtomicOp::MaxFlt)),
    ("image_atomic_min_num_flt", BaseOp::Atomic(AtomicOp::MinFlt)),
    ("image_atomic_max_num_flt", BaseOp::Atomic(AtomicOp::MaxFlt)),
    ("bvh_intersect_ray", BaseOp::Bvh(RayQuery::Node32)),
    ("bvh64_intersect_ray", BaseOp::Bvh(RayQuery::Node64)),
    ("bvh_dual_intersect_ray", BaseOp::Bvh(RayQuery::Dual)),
    ("bvh8_intersect_ray", BaseOp::Bvh(RayQuery::Bvh8)),
];

impl ImageInst {
    /// Reads a line that holds one instruction and no comment, and checks it for the chip.
    pub fn parse(line: &str, target: Target) -> Result<Self, SyntaxError> {
        let mut parser = Parser { scanner: Scanner::new(line), target, spans: Vec::new() };
        let inst = parser.instruction()?;
        inst.check(target).or_else(|error| fail(parser.span_of(error.field), error.message))?;
        Ok(inst)
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    target: Target,
    /// Where each field was written, the mnemonic first.
    spans: Vec<(Field, Range<usize>)>,
}

/// The modifiers read so far.
#[derive(Default)]
struct Written<'a> {
    names: Vec<&'a str>,
    /// The name of the temporal hint, whose value depends on a scope that may follow it.
    hint: Option<(&'a str, Range<usize>)>,
}

impl<'a> Parser<'a> {
    fn instruction(&mut self) -> Result<ImageInst, SyntaxError> {
        let mut base = self.mnemonic()?;
        let mut data = None;
        match base {
            BaseOp::Sample(form) if self.scanner.eat("off") => {
                base = BaseOp::Sample(Sampling { no_return: true, ..form });
                self.scanner.eat(",");
            }
            _ => data = Some(self.tuple(Field::Data)?),
        }
        let address = self.address()?;
        let resource = self.tuple(Field::Resource)?.range;
        let sampler =
            if self.scanner.at_registers() { Some(self.tuple(Field::Sampler)?.range) } else { None };
        let mut mods = self.modifiers(base)?;
        if data.is_some_and(|data| data.accumulators) {
            mods.flags |= ImageFlags::ACC;
            self.spans.push((Field::Flag(ImageFlags::ACC), self.span_of(Field::Data)));
        }
        Ok(ImageInst { mods, data: data.map(|data| data.range), address, resource, sampler })
    }

    /// A field that was not written is blamed on the mnemonic.
    fn span_of(&self, field: Field) -> Range<usize> {
        self.spans.iter().rfind(|row| row.0 == field).or(self.spans.first()).map_or(0..0, |row| row.1.clone())
    }

    fn mnemonic(&mut self) -> Result<BaseOp, SyntaxError> {
        let start = self.scanner.start();
        let Some(base) = base_named(&self.scanner.peek().to_ascii_lowercase(), self.target.generation())
        else {
            return self.scanner.expected("an image instruction");
        };
        self.scanner.take();
        self.spans.push((Field::Opcode, self.scanner.since(start)));
        if !self.target.image_unit().has(base) {
            return fail(
                self.scanner.since(start),
                format!("{} does not have this instruction", self.target.chip()),
            );
        }
        Ok(base)
    }

    fn operand(&mut self, field: Field) -> Result<Vec<Registers>, SyntaxError> {
        let start = self.scanner.start();
        let list = self.scanner.register_list()?;
        self.spans.push((field, self.scanner.since(start)));
        if field != Field::Data && list.iter().any(|registers| registers.accumulators) {
            return fail(self.span_of(field), "only the data can be in accumulators");
        }
        self.scanner.eat(",");
        Ok(list)
    }

    /// A tuple, which may also be written as a list of consecutive registers.
    fn tuple(&mut self, field: Field) -> Result<Registers, SyntaxError> {
        let list = self.operand(field)?;
        let continues = |pair: &[Registers]| {
            let single = pair.iter().all(|registers| registers.range.count == 1);
            single
                && pair[0].accumulators == pair[1].accumulators
                && pair[0].range.end() == pair[1].range.first
        };
        if !list.windows(2).all(continues) || list.len() > 32 {
            return fail(self.span_of(field), "expected one tuple of consecutive registers");
        }
        let count = list.iter().map(|registers| registers.range.count).sum();
        Ok(Registers { range: RegRange { count, ..list[0].range }, ..list[0] })
    }

    fn address(&mut self) -> Result<Slots, SyntaxError> {
        if self.target.generation() < Generation::Gfx10 {
            return Ok(Slots::from_elem(self.tuple(Field::Address)?.range, 1));
        }
        Ok(self.operand(Field::Address)?.iter().map(|slot| slot.range).collect())
    }

    fn modifiers(&mut self, base: BaseOp) -> Result<ImageMods, SyntaxError> {
        let mut mods = self.target.image_unit().plain_mods(base, Dim::D1);
        let mut written = Written::default();
        while !self.scanner.peek().is_empty() {
            self.modifier(&mut mods, &mut written)?;
            self.scanner.eat(",");
        }
        if self.target.generation() >= Generation::Gfx10 && !base.is_bvh() && !written.names.contains(&"dim")
        {
            return fail(self.span_of(Field::Opcode), "expected a dimension, such as dim:SQ_RSRC_IMG_2D");
        }
        if let Some((name, span)) = written.hint {
            mods.cache = with_hint(&mods, name).or_else(|message| fail(span, message))?;
        }
        Ok(mods)
    }

    fn modifier(&mut self, mods: &mut ImageMods, written: &mut Written<'a>) -> Result<(), SyntaxError> {
        let start = self.scanner.start();
        let (name, set) = self.modifier_name(mods.base, written)?;
        written.names.push(name);
        let field = match name {
            "dmask" => {
                let bits = self.scanner.expect(":").and_then(|()| self.scanner.number())?;
                if bits > 0xf {
                    return fail(self.scanner.since(start), "expected a dmask of four bits, from 0x0 to 0xf");
                }
                mods.dmask = Dmask::new(bits as u32);
                Field::Dmask
            }
            "dim" => {
                let matches = |word: &str, dim: Dim| {
                    word.strip_prefix("SQ_RSRC_IMG_").unwrap_or(word) == dim.asm_suffix()
                };
                let expected = Dim::ALL.map(Dim::asm_suffix).join(", ");
                mods.dim =
                    self.value(&expected, |word| Dim::ALL.into_iter().find(|&dim| matches(word, dim)))?;
                Field::Dim
            }
            "da" => {
                mods.dim = if set { Dim::D1Array } else { Dim::D1 };
                Field::Dim
            }
            "th" => {
                written.hint = Some((self.value("a temporal hint", Some)?, self.scanner.since(start)));
                Field::Cache
            }
            "scope" => {
                let scope = self.value(&SCOPE_NAMES.join(", "), |word| {
                    SCOPE_NAMES.iter().position(|&name| name == word)
                })?;
                mods.cache = ImageCache::from_fields(0, scope as u8);
                Field::Cache
            }
            _ => set_switch(mods, name, set),
        };
        self.spans.push((field, self.scanner.since(start)));
        Ok(())
    }

    /// Takes a modifier's name if it may stand here, and says whether it came without `no`.
    fn modifier_name(&mut self, base: BaseOp, written: &Written) -> Result<(&'a str, bool), SyntaxError> {
        let rank = |name: &str| ORDER.iter().position(|row| row.contains(&name));
        let word = self.scanner.peek();
        let name = word
            .strip_prefix("no")
            .filter(|name| !["dmask", "dim", "th", "scope"].contains(name))
            .unwrap_or(word);
        if rank(name).is_none() {
            return self.scanner.expected("a modifier");
        }
        let start = self.scanner.start();
        self.scanner.take();
        let span = self.scanner.since(start);
        if !self.has_modifier(base, name) {
            return fail(span, format!("`{base}` has no {name} on {}", self.target.chip()));
        }
        match written.names.iter().find(|&&earlier| earlier == name || rank(earlier) > rank(name)) {
            Some(&earlier) if earlier == name => fail(span, format!("{name} is given twice")),
            Some(earlier) => fail(span, format!("expected {name} before {earlier}")),
            None => Ok((name, name == word)),
        }
    }

    fn has_modifier(&self, base: BaseOp, name: &str) -> bool {
        let (unit, generation) = (self.target.image_unit(), self.target.generation());
        match name {
            _ if base.is_bvh() => name == "a16",
            "dmask" => true,
            "dim" => generation >= Generation::Gfx10,
            "da" => generation < Generation::Gfx10,
            "th" | "scope" => generation >= Generation::Gfx12,
            _ => {
                let cache_bits = if generation < Generation::Gfx12 { unit.cache_bits() } else { 0 };
                CACHE_NAMES.iter().any(|&(bit, known)| known == name && cache_bits & bit != 0)
                    || FLAG_NAMES
                        .iter()
                        .any(|&(flag, known)| known == name && unit.flags(base).contains(flag))
            }
        }
    }

    /// The word after a modifier's colon.
    fn value<T>(
        &mut self,
        expected: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, SyntaxError> {
        self.scanner.expect(":")?;
        let value = read(self.scanner.peek()).map_or_else(|| self.scanner.expected(expected), Ok)?;
        self.scanner.take();
        Ok(value)
    }
}

fn base_named(mnemonic: &str, generation: Generation) -> Option<BaseOp> {
    static MNEMONICS: LazyLock<HashMap<String, BaseOp>> = LazyLock::new(|| {
        let spelt = |base: &BaseOp| (base.is_store() || !base.is_no_return()) && *base != BaseOp::MsaaLoadX;
        BaseOp::all().filter(spelt).map(|base| (base.to_string(), base)).collect()
    });
    let alias = GFX12_ALIASES.iter().find(|row| row.0 == mnemonic).map(|row| row.1);
    let renamed = GFX12_ATOMICS.iter().find(|row| mnemonic.strip_prefix("image_atomic_") == Some(row.1));
    let gfx12 =
        alias.or(renamed.map(|row| BaseOp::Atomic(row.0))).filter(|_| generation >= Generation::Gfx12);
    match gfx12.or(MNEMONICS.get(mnemonic).copied())? {
        BaseOp::MsaaLoad if generation == Generation::Gfx10 => Some(BaseOp::MsaaLoadX),
        base => Some(base),
    }
}

/// Sets or clears the flag or cache bit called `name`.
fn set_switch(mods: &mut ImageMods, name: &str, set: bool) -> Field {
    if let Some(&(flag, _)) = FLAG_NAMES.iter().find(|row| row.1 == name) {
        mods.flags.set(flag, set);
        return Field::Flag(flag);
    }
    for (bit, _) in CACHE_NAMES.iter().filter(|row| row.1 == name) {
        mods.cache = mods.cache.with(*bit, set);
    }
    Field::Cache
}

/// The instruction's policy with the temporal hint called `name`, or what was expected instead.
fn with_hint(mods: &ImageMods, name: &str) -> Result<ImageCache, String> {
    let name = match name {
        "TH_DEFAULT" | "TH_LOAD_RT" | "TH_STORE_RT" | "TH_ATOMIC_RT" => return Ok(mods.cache),
        "TH_ATOMIC_RT_RETURN" => "TH_ATOMIC_RETURN",
        _ => name,
    };
    let policies = (0..8).map(|hint| ImageCache::from_fields(hint, mods.cache.scope()));
    let named = policies.filter_map(|cache| {
        Some((
            cache,
            [direction(mods.base).hint_prefix(), hint_name(&ImageMods { cache, ..*mods })?].concat(),
        ))
    });
    let found = named.clone().find(|(_, known)| known == name);
    found.map(|(cache, _)| cache).ok_or_else(|| {
        format!("with this scope, expected {}", named.map(|(_, known)| known).collect::<Vec<_>>().join(", "))
    })
}
