//! The names of virtual and physical registers.

use std::fmt;

use amdgcn_ir::text::{Cursor, Lines};
use amdgcn_isa::{Reg, RegRange};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::mir::{RegFile, Value};

/// No function has that many values, and a table of them still fits in memory.
const MOST_VALUES: usize = 1 << 26;

pub(super) const FILES: [(RegFile, &str); 3] =
    [(RegFile::Sgpr, "%s"), (RegFile::Vgpr, "%v"), (RegFile::WholeWave, "%w")];

pub(super) fn prefix(file: RegFile) -> &'static str {
    FILES[file as usize].1
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = prefix(self.file());
        if self.is_undef() { write!(f, "{prefix}_") } else { write!(f, "{prefix}{}", self.index()) }
    }
}

/// A virtual register, if one comes next.
pub(super) fn value(line: &mut Cursor<'_>) -> Option<Value> {
    FILES.into_iter().find_map(|(file, prefix)| {
        if line.eat(&format!("{prefix}_")) {
            return Some(Value::undef(file));
        }
        let index = line.numbered(prefix).filter(|index| (1..MOST_VALUES).contains(index))?;
        Some(Value::from_index(file, index))
    })
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{self:?}"))
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let value = Lines::new(&name).next().and_then(|mut line| value(&mut line));
        value.ok_or_else(|| D::Error::custom(format_args!("`{name}` is no virtual register")))
    }
}

/// Physical registers, if some come next.
pub(super) fn physical(line: &mut Cursor<'_>) -> Option<RegRange> {
    let mut ahead = *line;
    let mut name = ahead.word().to_owned();
    if ahead.eat("[") {
        let first = ahead.integer()?;
        let last = ahead.eat(":").then(|| ahead.integer())??;
        ahead.eat("]").then_some(())?;
        name = format!("{name}[{first}:{last}]");
    }
    let range = name.parse::<RegRange>().ok()?;
    // `null` and the apertures have one name at any width.
    let count = if ahead.eat("*") { ahead.integer()?.try_into().ok()? } else { range.count };
    *line = ahead;
    (range.first.index() + usize::from(count) <= Reg::COUNT).then_some(RegRange { count, ..range })
}

pub(super) fn display_physical(range: RegRange) -> String {
    let name = range.to_string();
    if name.parse() == Ok(range) { name } else { format!("{name}*{}", range.count) }
}
