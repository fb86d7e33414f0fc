//! The driver that a module is for, and what the front end has to say to it.

use serde::{Deserialize, Serialize};

/// The driver that loads the code: the third part of a triple.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Os {
    /// None is named. The object has Mesa's form.
    #[default]
    Unknown,
    /// `mesa3d`
    Mesa,
    /// `amdpal`
    Pal,
    /// `amdhsa`
    Hsa,
}

impl Os {
    /// The driver that a triple names.
    pub fn of_triple(triple: &str) -> Self {
        let os = triple.split('-').find_map(|part| match part {
            "mesa3d" => Some(Self::Mesa),
            "amdpal" => Some(Self::Pal),
            "amdhsa" => Some(Self::Hsa),
            _ => None,
        });
        os.unwrap_or_default()
    }
}

/// The module's metadata for the drivers. Each object writer reads its own part.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DriverMetadata {
    /// What the front end has written of PAL's metadata.
    pub pal: Option<PalMetadata>,
    /// The flag `amdhsa_code_object_version`, such as 600.
    pub code_object_version: Option<u32>,
    /// `!opencl.ocl.version`: major and minor.
    pub opencl_version: Option<[u32; 2]>,
    /// `!llvm.printf.fmts`.
    pub printf_formats: Option<Vec<String>>,
}

impl DriverMetadata {
    /// The major version of an HSA code object: 6, unless the module says otherwise.
    pub fn code_object_version(&self) -> u32 {
        self.code_object_version.map_or(6, |flag| flag / 100)
    }
}

/// PAL's metadata in one of its two forms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PalMetadata {
    /// `!amdgpu.pal.metadata`: pairs of a register's number and its value.
    Legacy(Vec<(u32, u32)>),
    /// `!amdgpu.pal.metadata.msgpack`: a MessagePack document.
    MessagePack(Vec<u8>),
}
