//! What an object asks the driver to set up for a function.

use std::collections::BTreeMap;

use amdgcn_isa::Generation;
use rmpv::Value;

use super::descriptor::Descriptor;
use super::start::Rsrc2;

/// The addresses of `PGM_RSRC1` for each stage, and PAL's names for the stages.
const RSRC1: [u32; 7] = [0xb028, 0xb128, 0xb228, 0xb328, 0xb428, 0xb528, 0xb848];
const COMPUTE_RSRC2: u32 = 0xb84c;
const STAGES: [&str; 7] = [".ps", ".vs", ".gs", ".es", ".hs", ".ls", ".cs"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Config {
    /// The hardware registers, by byte address.
    pub registers: BTreeMap<u32, u32>,
    pub rsrc1: Option<u32>,
    /// Of a kernel.
    pub descriptor: Option<Descriptor>,
    /// The bytes of scratch for each lane, where the object gives them apart from the registers.
    pub scratch_bytes: Option<u64>,
    /// The same for the bytes of LDS.
    pub lds_bytes: Option<u64>,
}

impl Config {
    pub fn from_descriptor(descriptor: Descriptor) -> Self {
        let (rsrc1, scratch_bytes) = (Some(descriptor.rsrc1), descriptor.scratch_bytes());
        Self { rsrc1, scratch_bytes, descriptor: Some(descriptor), ..Self::default() }
    }

    /// From `.AMDGPU.config`, where the settings of each function start with a `PGM_RSRC1`.
    pub fn from_section(bytes: &[u8], rank: usize) -> Self {
        let pairs = bytes.as_chunks::<8>().0.iter().map(|&pair| u64::from_le_bytes(pair));
        let mut functions = 0;
        let is_own = |&(register, _): &(u32, u32)| {
            functions += usize::from(RSRC1.contains(&register));
            functions == rank + 1
        };
        Self::from_registers(pairs.map(|pair| (pair as u32, (pair >> 32) as u32)).filter(is_own).collect())
    }

    pub fn from_registers(registers: BTreeMap<u32, u32>) -> Self {
        let rsrc1 = RSRC1.iter().find_map(|address| registers.get(address)).copied();
        Self { registers, rsrc1, ..Self::default() }
    }

    /// From PAL's metadata. That describes stages, so it says nothing certain if functions share one.
    pub fn from_pal(mut metadata: &[u8], name: &str, functions: usize) -> Option<Self> {
        let metadata = rmpv::decode::read_value(&mut metadata).ok()?;
        let pipeline = &metadata["amdpal.pipelines"][0];
        let stages = STAGES.map(|stage| &pipeline[".hardware_stages"][stage]);
        if stages.iter().filter(|stage| stage.is_map()).count() != functions {
            return None;
        }
        let own = stages.iter().position(|stage| stage[".entry_point_symbol"].as_str() == Some(name))?;
        let register = |(index, value): &(Value, Value)| {
            Some((u32::try_from(index.as_u64()?).ok()?.checked_mul(4)?, value.as_u64()? as u32))
        };
        let registers: BTreeMap<_, _> =
            pipeline[".registers"].as_map().into_iter().flatten().filter_map(register).collect();
        let rsrc1 = registers.get(&RSRC1[own]).copied();
        let [scratch_bytes, lds_bytes] =
            [".scratch_memory_size", ".lds_size"].map(|key| stages[own][key].as_u64());
        Some(Self { registers, rsrc1, scratch_bytes, lds_bytes, descriptor: None })
    }

    pub fn compute_rsrc2(&self) -> Rsrc2 {
        Rsrc2(self.registers.get(&COMPUTE_RSRC2).copied().unwrap_or(0))
    }

    /// The bytes of LDS that a compute shader or a kernel asks for.
    pub fn declared_lds(&self, generation: Generation) -> Option<u64> {
        let in_register =
            self.registers.get(&COMPUTE_RSRC2).map(|&it| Rsrc2(it).lds_bytes(generation).into());
        self.descriptor
            .as_ref()
            .map(|descriptor| descriptor.lds_bytes.into())
            .or(in_register)
            .or(self.lds_bytes)
    }
}
