//! Scalars and vectors as a kernel's arguments.

use amdgcn_ir::Type;
use amdgcn_lower::run::Parameter;
use half::f16;

#[derive(Clone, Copy)]
enum Class {
    Signed,
    Unsigned,
    /// LLVM's integers have no sign.
    Integer,
    Float,
}

/// OpenCL's names, then LLVM's, each with its size in bytes.
const SCALARS: [(&str, Class, usize); 15] = [
    ("char", Class::Signed, 1),
    ("short", Class::Signed, 2),
    ("int", Class::Signed, 4),
    ("long", Class::Signed, 8),
    ("uchar", Class::Unsigned, 1),
    ("ushort", Class::Unsigned, 2),
    ("uint", Class::Unsigned, 4),
    ("ulong", Class::Unsigned, 8),
    ("half", Class::Float, 2),
    ("float", Class::Float, 4),
    ("double", Class::Float, 8),
    ("i8", Class::Integer, 1),
    ("i16", Class::Integer, 2),
    ("i32", Class::Integer, 4),
    ("i64", Class::Integer, 8),
];

#[derive(Clone, Copy)]
struct Vector {
    class: Class,
    lane_bytes: usize,
    lanes: usize,
}

/// The parameter's bytes, unless the numbers are not of its type. Where the metadata names no type of number, as
/// for an enum, one number is taken as it is spelled.
pub fn encode(words: &[String], parameter: &Parameter) -> Option<Vec<u8>> {
    let size = parameter.size as usize;
    let vector = Vector::of(parameter).or_else(|| {
        let class = if parse_integer(words.first()?).is_some() { Class::Integer } else { Class::Float };
        is_scalar(parameter).then_some(Vector { class, lane_bytes: size, lanes: 1 })
    });
    let vector = vector.filter(|vector| vector.lanes == words.len())?;
    let mut bytes = Vec::new();
    for word in words {
        bytes.extend(&vector.bits_of(word)?.to_le_bytes()[..vector.lane_bytes]);
    }
    bytes.resize(size, 0);
    Some(bytes)
}

/// What [`encode`] takes.
pub fn describe(parameter: &Parameter) -> String {
    let file = format!("in:FILE with its {} bytes", parameter.size);
    let Some(vector) = Vector::of(parameter) else {
        return if is_scalar(parameter) {
            format!("one integer, one float with a point, or {file}")
        } else {
            file
        };
    };
    let (one, many) = match (vector.class, vector.range()) {
        (Class::Float, _) => ("a number".into(), "numbers".into()),
        (_, (least, most)) => {
            (format!("an integer from {least} to {most}"), format!("integers from {least} to {most}"))
        }
    };
    if vector.lanes == 1 { one } else { format!("{} {many}, with commas between them", vector.lanes) }
}

/// The name for an argument that the IR passes as `lanes` of `ty`, if its own name says nothing, as in HIP.
pub fn better_type_name(name: &str, size: u32, ty: Type, lanes: usize) -> Option<String> {
    let (scalar, separator) = match ty {
        Type::F16 => ("half".into(), ""),
        Type::F32 => ("float".into(), ""),
        Type::F64 => ("double".into(), ""),
        _ if ty.is_int() => (format!("i{}", 8 * ty.bytes()), "x"),
        _ => return None,
    };
    let better = if lanes == 1 { scalar } else { format!("{scalar}{separator}{lanes}") };
    (Vector::named(name, size).is_none() && Vector::named(&better, size).is_some()).then_some(better)
}

fn is_scalar(parameter: &Parameter) -> bool {
    let is_struct = parameter.type_name.as_ref().is_some_and(|name| name.starts_with("struct "));
    matches!(parameter.size, 1 | 2 | 4 | 8) && !is_struct
}

impl Vector {
    fn of(parameter: &Parameter) -> Option<Self> {
        Self::named(parameter.type_name.as_deref()?, parameter.size)
    }

    fn named(name: &str, size: u32) -> Option<Self> {
        SCALARS.into_iter().find_map(|(scalar, class, lane_bytes)| {
            let count = name.strip_prefix(scalar)?.trim_start_matches('x');
            let lanes = if count.is_empty() { 1 } else { usize::from(count.parse::<u8>().ok()?) };
            (lanes.next_power_of_two() * lane_bytes == size as usize).then_some(Self {
                class,
                lane_bytes,
                lanes,
            })
        })
    }

    fn bits_of(self, word: &str) -> Option<u64> {
        let Class::Float = self.class else {
            let (least, most) = self.range();
            return parse_integer(word).filter(|number| (least..=most).contains(number)).map(|it| it as u64);
        };
        let exact: f64 = word.parse().ok()?;
        let (bits, rounded) = match self.lane_bytes {
            2 => (f16::from_f64(exact).to_bits().into(), f16::from_f64(exact).to_f64()),
            4 => ((exact as f32).to_bits().into(), (exact as f32).into()),
            8 => (exact.to_bits(), exact),
            _ => return None,
        };
        (rounded.is_finite() == exact.is_finite()).then_some(bits)
    }

    fn range(self) -> (i128, i128) {
        let half = 1 << (8 * self.lane_bytes - 1);
        match self.class {
            Class::Signed => (-half, half - 1),
            Class::Unsigned => (0, 2 * half - 1),
            Class::Integer | Class::Float => (-half, 2 * half - 1),
        }
    }
}

fn parse_integer(word: &str) -> Option<i128> {
    word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| i128::from_str_radix(digits, 16)).ok()
}
