//! Virtual values, tuples of them, and operands.

use amdgcn_isa as isa;

/// The register files, each allocated on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegFile {
    /// Shared by the wave, so a value is live along the linear CFG.
    Sgpr,
    /// Only the active lanes hold the value; the others may hold something else.
    Vgpr,
    /// VGPRs whose inactive lanes matter too. They sit above the ordinary VGPRs.
    WholeWave,
}

/// One 32-bit virtual register, written once. Values are numbered densely within their file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

/// Marks a constant in a tuple. The bits below number it, as they number other values.
const CONSTANT: u32 = 1 << 31;

impl Value {
    /// Stands for any bits, so it needs no definition, no register of its own and no copy.
    pub const fn undef(file: RegFile) -> Self {
        Self(file as u32)
    }

    pub const fn from_index(file: RegFile, index: usize) -> Self {
        Self((index as u32) << 2 | file as u32)
    }

    pub const fn file(self) -> RegFile {
        match self.0 & 3 {
            0 => RegFile::Sgpr,
            1 => RegFile::Vgpr,
            _ => RegFile::WholeWave,
        }
    }

    #[inline]
    pub const fn is_in(self, file: RegFile) -> bool {
        self.0 & 3 == file as u32
    }

    /// The number within the file; 0 for a placeholder.
    pub const fn index(self) -> usize {
        if self.0 & CONSTANT == 0 { (self.0 >> 2) as usize } else { 0 }
    }

    pub const fn is_undef(self) -> bool {
        self.0 >> 2 == 0
    }

    /// Whether it is undefined or a constant: nothing defines it, and it is never live.
    pub const fn is_placeholder(self) -> bool {
        (self.0 as i32) < 4
    }

    /// For a constant, its number among the function's.
    pub const fn constant_number(self) -> Option<usize> {
        if self.0 & CONSTANT == 0 { None } else { Some(((self.0 & !CONSTANT) >> 2) as usize) }
    }
}

/// From 2 to 255 values of one file that an instruction needs in consecutive registers.
///
/// A source tuple may repeat a value or hold placeholders. Instructions may share a tuple.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tuple {
    start: u32,
    len: u8,
    file: RegFile,
}

/// A source or a result of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Value(Value),
    Tuple(Tuple),
    /// A physical register, a constant, a symbol or `off`.
    Fixed(isa::Operand),
}

impl Operand {
    pub const OFF: Self = Self::Fixed(isa::Operand::Off);

    pub const fn constant(bits: u32) -> Self {
        Self::Fixed(isa::Operand::Const(bits))
    }

    pub const fn as_constant(self) -> Option<u32> {
        if let Self::Fixed(isa::Operand::Const(bits)) = self { Some(bits) } else { None }
    }

    /// The file of a virtual operand.
    pub const fn file(self) -> Option<RegFile> {
        match self {
            Self::Value(value) => Some(value.file()),
            Self::Tuple(tuple) => Some(tuple.file),
            Self::Fixed(_) => None,
        }
    }

    /// Whether the operand is virtual and of `file`.
    #[inline]
    pub fn is_in(self, file: RegFile) -> bool {
        match self {
            Self::Value(value) => value.is_in(file),
            Self::Tuple(tuple) => tuple.file == file,
            Self::Fixed(_) => false,
        }
    }

    /// How many virtual values the operand names.
    pub const fn width(self) -> usize {
        match self {
            Self::Value(_) => 1,
            Self::Tuple(tuple) => tuple.len as usize,
            Self::Fixed(_) => 0,
        }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<isa::RegRange> for Operand {
    fn from(registers: isa::RegRange) -> Self {
        Self::Fixed(isa::Operand::Reg(registers))
    }
}

/// Hands out a function's values and stores its tuples.
#[derive(Clone, Debug, Default)]
pub struct Values {
    defined: [u32; 3],
    pool: Vec<Value>,
    constants: Vec<u32>,
}

impl Values {
    pub fn fresh(&mut self, file: RegFile) -> Value {
        let defined = &mut self.defined[file as usize];
        *defined += 1;
        Value::from_index(file, *defined as usize)
    }

    /// Makes sure that [`Self::fresh`] does not hand `value` out.
    pub fn declare(&mut self, value: Value) {
        let defined = &mut self.defined[value.file() as usize];
        *defined = (*defined).max(value.index() as u32);
    }

    /// A placeholder for a tuple, which the allocator fills with `bits` where it puts the tuple.
    pub fn constant(&mut self, file: RegFile, bits: u32) -> Value {
        self.constants.push(bits);
        Value(Value::from_index(file, self.constants.len() - 1).0 | CONSTANT)
    }

    /// What a register holds for `value`: its bits if it is a constant.
    pub fn content(&self, value: Value) -> Operand {
        value.constant_number().map_or(value.into(), |number| Operand::constant(self.constants[number]))
    }

    /// An operand of `width` new values.
    pub fn fresh_operand(&mut self, file: RegFile, width: usize) -> Operand {
        let start = self.pool.len();
        for _ in 0..width {
            let value = self.fresh(file);
            self.pool.push(value);
        }
        self.operand_from(start)
    }

    /// The operand that names `values`, which are of one file. No values give `off`.
    pub fn operand(&mut self, values: &[Value]) -> Operand {
        let start = self.pool.len();
        self.pool.extend_from_slice(values);
        self.operand_from(start)
    }

    fn operand_from(&mut self, start: usize) -> Operand {
        match self.pool[start..] {
            [] => Operand::OFF,
            [only] => {
                self.pool.pop();
                Operand::Value(only)
            }
            [first, ..] => Operand::Tuple(Tuple {
                start: start as u32,
                len: (self.pool.len() - start) as u8,
                file: first.file(),
            }),
        }
    }

    /// The values of an operand; none for a fixed one.
    pub fn of<'a>(&'a self, operand: &'a Operand) -> &'a [Value] {
        match operand {
            Operand::Value(value) => std::slice::from_ref(value),
            Operand::Tuple(tuple) => &self.pool[tuple.start as usize..][..usize::from(tuple.len)],
            Operand::Fixed(_) => &[],
        }
    }

    /// The values of `file` in `operands`, without the placeholders.
    #[inline]
    pub fn in_file<'a>(&'a self, operands: &'a [Operand], file: RegFile) -> impl Iterator<Item = Value> + 'a {
        let of_file = operands.iter().filter(move |operand| operand.is_in(file));
        of_file.flat_map(|operand| self.of(operand)).copied().filter(|value| !value.is_placeholder())
    }

    /// Whether two operands name the same. Equal tuples may be stored apart, so `==` does not say.
    pub fn same(&self, a: &Operand, b: &Operand) -> bool {
        a == b || a.width() > 1 && self.of(a) == self.of(b)
    }

    pub fn has_any(&self, file: RegFile) -> bool {
        self.defined[file as usize] > 0
    }

    /// The length of a table that [`Value::index`] indexes.
    pub fn count(&self, file: RegFile) -> usize {
        self.defined[file as usize] as usize + 1
    }
}
