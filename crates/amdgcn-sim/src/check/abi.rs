//! How a driver starts a function and takes its results: LLVM's calling conventions for shaders.

use std::collections::BTreeMap;

use amdgcn_ir::{CallingConvention, Function, Os, Type, Value};
use amdgcn_isa::{Generation, Reg, Target};

use super::built::Start;
use super::memory_order;
use crate::interp::Datum;
use crate::loader::{Config, lacks_barycentrics};
use crate::math::ModeBits;
use crate::world::Word;

const PS_INPUT_ENA: u32 = 0x2_86cc;
const PS_INPUT_ADDR: u32 = 0x2_86d0;
const TMPRING_SIZES: [u32; 2] = [0x2_86e8, 0xb860];

/// Where a scalar of an argument or of the result lies. One of 64 bits goes on in the next register.
#[derive(Clone, Copy, Debug)]
pub struct Home {
    pub reg: Reg,
    /// 16 for the second half of a pair.
    pub shift: u32,
    /// A half that travels as an f32, on a chip without 16-bit instructions.
    pub is_promoted: bool,
}

/// Hands out the registers of both files in order.
struct Allotter {
    next: [u16; 2],
    has_16bit_insts: bool,
}

impl Allotter {
    fn vector(&mut self, ty: Type, lanes: usize, is_scalar: bool) -> Vec<Home> {
        let next = &mut self.next[usize::from(is_scalar)];
        let first = if is_scalar { Reg::sgpr(*next) } else { Reg::vgpr(*next) };
        let stride = if ty.bits() == 16 && self.has_16bit_insts { 16 } else { ty.bits().max(32) as usize };
        *next += (lanes * stride).div_ceil(32) as u16;
        let is_promoted = ty == Type::F16 && !self.has_16bit_insts;
        let home =
            |at: usize| Home { reg: first.offset((at / 32) as u16), shift: at as u32 % 32, is_promoted };
        (0..lanes).map(|lane| home(lane * stride)).collect()
    }
}

pub struct Abi {
    /// The arguments that the hardware fills in.
    pub arguments: Vec<(Value, Home)>,
    pub results: Vec<(Type, Home)>,
    /// Whether `s[0:1]` lead to the scratch descriptor, ahead of the arguments.
    pub has_scratch_pointer: bool,
    /// The SGPR with the wave's offset into scratch, and the one that leads to PAL's table of descriptors.
    pub scratch_offset: Reg,
    pub pal_table: Option<Reg>,
    /// The bytes of scratch for each lane, if the object says.
    pub scratch_bytes: Option<u64>,
    pub sgprs: u16,
    pub vgprs: u16,
    pub float_mode: ModeBits,
    pub is_memory_ordered: bool,
    /// Why the hardware would not start a built shader as its source needs.
    pub fault: Option<&'static str>,
}

impl Abi {
    pub fn new(
        triple: &str,
        function: &Function,
        target: Target,
        config: &Config,
        start: Option<&Start>,
    ) -> Self {
        let is_for = |os| triple.split('-').any(|part| part == os);
        let has_scratch_pointer = is_for("mesa3d");
        // Such a stage has eight registers of the hardware's among its first arguments.
        let is_merged = target.generation() >= Generation::Gfx9
            && matches!(function.convention, CallingConvention::Hull | CallingConvention::Geometry);
        let allotter = |sgprs| Allotter { next: [0, sgprs], has_16bit_insts: target.has_16bit_insts() };
        let mut registers = allotter(2 * u16::from(has_scratch_pointer));
        let arguments = match start {
            Some(start) => {
                let reserved = u16::from(is_for("amdpal")) + 2 * u16::from(has_scratch_pointer && !is_merged);
                let home = |(value, reg)| (value, Home { reg, shift: 0, is_promoted: false });
                start.arguments(reserved).into_iter().map(home).collect()
            }
            None => arguments(function, &config.registers, &mut registers),
        };
        let mut returned = allotter(0);
        let results = function.returns.iter().flat_map(|part| {
            returned
                .vector(part.ty, part.lanes as usize, part.ty.is_int())
                .into_iter()
                .map(|home| (part.ty, home))
        });
        let rsrc1 = config.rsrc1;
        let declared =
            |field: fn(u32) -> u32, granule: u16| rsrc1.map(|bits| (field(bits) as u16 + 1) * granule);
        let is_compute = function.convention.is_compute();
        let scratch_granule = if target.generation() >= Generation::Gfx11 { 256 } else { 1024 };
        let ring = TMPRING_SIZES.iter().find_map(|address| config.registers.get(address));
        let scratch_bytes = ring
            .map(|size| u64::from(size >> 12) * scratch_granule / u64::from(target.wave_size().lanes()))
            .or(config.scratch_bytes)
            .map(|bytes| if start.is_none_or(Start::has_scratch) { bytes } else { 0 });
        let is_overruled = start.is_none()
            && scratch_bytes.is_none_or(|bytes| bytes == 0)
            && memory_order::is_left_off(function, Os::of_triple(triple));
        Self {
            arguments,
            is_memory_ordered: !is_overruled
                && rsrc1
                    .filter(|_| is_compute || start.is_some())
                    .is_none_or(|bits| bits >> memory_ordered_bit(function.convention) & 1 == 1),
            fault: start.and_then(Start::fault),
            results: results.collect(),
            has_scratch_pointer,
            scratch_offset: start
                .map_or(Reg::sgpr(if is_merged { 5 } else { registers.next[1] }), Start::scratch_offset),
            pal_table: is_for("amdpal").then_some(Reg::sgpr(if is_merged { 8 } else { 0 })),
            scratch_bytes,
            sgprs: declared(|bits| bits >> 6 & 0xf, target.sgpr_encoding_granule())
                .unwrap_or(Reg::VCC_LO.0 + 2),
            vgprs: declared(|bits| bits & 0x3f, target.vgpr_encoding_granule()).unwrap_or(256).min(256),
            // For a graphics stage in LLVM IR, the driver sets the mode that it asked the compiler for.
            float_mode: rsrc1
                .filter(|_| is_compute || start.is_some())
                .map_or_else(|| ModeBits::of(function.attributes.float_mode), ModeBits::of_rsrc1),
        }
    }
}

fn arguments(
    function: &Function,
    config: &BTreeMap<u32, u32>,
    registers: &mut Allotter,
) -> Vec<(Value, Home)> {
    let is_pixel = function.convention == CallingConvention::Pixel;
    let inputs = function.params.iter().filter(|param| !param.inreg).take(16);
    let wanted = (0..).zip(inputs).map(|(bit, param)| u32::from(param.used) << bit).sum::<u32>()
        | function.attributes.initial_ps_input_addr;
    let allotted = config.get(&PS_INPUT_ADDR).copied().unwrap_or_else(|| with_interpolation(wanted));
    let enabled = config.get(&PS_INPUT_ENA).copied().unwrap_or(allotted);
    // The hardware insists on a pair of barycentric coordinates, which no argument need stand for.
    let forced = allotted & !wanted & u32::from(is_pixel);
    registers.next[0] += 2 * forced as u16;
    let (mut arguments, mut input) = (Vec::new(), 0);
    for param in &function.params {
        let bit =
            if is_pixel && !param.inreg { 1u32.checked_shl(input).filter(|_| input < 16) } else { None };
        input += u32::from(!param.inreg);
        let Some(&first) =
            param.values.first().filter(|_| bit.is_none_or(|bit| allotted & !forced & bit != 0))
        else {
            continue;
        };
        let homes = registers.vector(function.ty(first), param.values.len(), param.inreg);
        if bit.is_none_or(|bit| enabled & bit != 0) {
            arguments.extend(param.values.iter().copied().zip(homes));
        }
    }
    arguments
}

fn memory_ordered_bit(stage: CallingConvention) -> u32 {
    match stage {
        CallingConvention::Pixel | CallingConvention::Geometry => 25,
        CallingConvention::Vertex => 27,
        _ => 30,
    }
}

fn with_interpolation(inputs: u32) -> u32 {
    inputs | u32::from(lacks_barycentrics(inputs))
}

impl Home {
    /// The registers after an argument is put in them. What it leaves of a register stays as it was.
    pub fn put(self, ty: Type, bits: u64, read: impl Fn(Reg) -> Word) -> impl Iterator<Item = (Reg, Word)> {
        let (old, mask) = (read(self.reg), (ty.mask() as u32) << self.shift);
        let low = match self.is_promoted {
            true => Word::exact(bits as u32).widen_half(),
            false => Word {
                bits: old.bits & !mask | (bits as u32) << self.shift,
                unknown: old.unknown & !mask,
                ulps: 0,
            },
        };
        [(self.reg, low), (self.reg.offset(1), Word::exact((bits >> 32) as u32))]
            .into_iter()
            .take(ty.bytes().div_ceil(4) as usize)
    }

    /// The dwords of a result, each with its register.
    pub fn take(self, ty: Type, read: impl Fn(Reg) -> Word) -> [(Reg, Word); 2] {
        let low = match self.is_promoted {
            true => Datum::from(read(self.reg).narrow_to_half()).truncate(ty).word(),
            false => Datum::from(read(self.reg)).map_bits(|bits| bits >> self.shift & ty.mask()).word(),
        };
        let next = self.reg.offset(1);
        [(self.reg, low), (next, if ty == Type::I64 { read(next) } else { Word::ZERO })]
    }
}
