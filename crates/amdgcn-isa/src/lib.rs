//! Internal to amdgcn-lower: AMD GPU chips, instruction tables and encodings.

mod bits;
mod bus;
mod cache_names;
mod chip;
mod codec;
pub mod descriptor;
pub mod image;
mod inst;
mod mods;
mod names;
mod opcode;
mod operand;
mod print;
mod reg;
mod sources;
mod target;
pub mod text;
mod wait;

pub use bus::{constant_bus_limit, constant_bus_uses, uses_constant_bus};
pub use chip::{Chip, Features, Generation};
pub use codec::{CodecError, can_pair, decode, dual_number, encode, fits_short_encoding, selectable_halves};
pub use inst::{Defs, Inst, Srcs};
pub use mods::{
    Attribute, BufferMods, Cache, Dpp, DsMods, ExportMods, FlatMods, LdsDirMods, Mods, Omod, Sdwa, SdwaSel,
    SdwaUnused, SmemMods, ValuMods,
};
pub use opcode::{Access, Atomic, CmpType, Cond, Format, MemOp, OpFlags, OpInfo, Opcode, ShortForm, Unit};
pub use operand::{Operand, OperandType, Reloc, SymbolRef, inline_code, is_inline};
pub use print::{Names, print};
pub use reg::{Reg, RegRange};
pub use sources::{BufferSrc, FlatSrc, ImageSrc, SrcIndex};
pub use target::{FeatureError, Target, TargetIdSetting, WaveSize};
pub use wait::{Depctr, Waitcnt};
