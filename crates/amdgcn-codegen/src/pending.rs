//! The back end's interface while its passes are missing: every function is refused.

use amdgcn_ir::{Function, Module};
use amdgcn_isa::Target;

use crate::machine::Program;
use crate::{Error, Options};

#[derive(Clone, Copy, Debug)]
pub struct Live {
    pub sgprs: u16,
    pub vgprs: u16,
    pub is_image: bool,
}
#[derive(Clone, Debug)]
pub struct Insight {
    pub mir: String,
    pub pressure: Vec<Live>,
}

pub fn compile(_: &Module, _: Function, _: Target, _: &Options) -> Result<Program, Error> {
    Err(Error::new("the back end is not built yet"))
}

pub fn inspect(_: &Module, _: Function, _: Target, _: &Options) -> Result<Insight, Error> {
    Err(Error::new("the back end is not built yet"))
}

pub mod emit {
    use amdgcn_ir::{EntityMap, Function, Global, GlobalId};
    use amdgcn_isa::{Inst, Target};

    use crate::machine::{Interface, Program};

    #[derive(Clone, Copy, Debug)]
    pub struct Os;
    impl Os {
        pub fn of_triple(_: &str) -> Self {
            Self
        }
    }
    #[derive(Debug, thiserror::Error)]
    pub enum EmitError {
        #[error("the back end is not built yet")]
        Illegal {},
    }
    #[derive(Clone, Debug)]
    pub struct Resources {
        pub target: Target,
        pub sgprs: u16,
        pub vgprs: u16,
        pub interface: Interface,
    }
    impl Resources {
        pub fn occupancy(&self) -> u16 {
            self.target.occupancy(self.sgprs, self.vgprs)
        }
    }
    #[derive(Clone, Debug)]
    pub struct Code {
        pub name: String,
        pub resources: Resources,
    }
    impl Code {
        pub fn new(_: &Function, _: Program, _: Target) -> Result<Self, EmitError> {
            Err(EmitError::Illegal {})
        }
        pub fn words(&self) -> &[u32] {
            &[]
        }
        pub fn needs_relocation(&self) -> bool {
            false
        }
        pub fn insts(&self) -> impl Iterator<Item = &Inst> {
            std::iter::empty()
        }
    }
    #[derive(Clone, Debug)]
    pub struct Image {
        pub target: Target,
        pub os: Os,
        pub globals: EntityMap<GlobalId, Global>,
        pub functions: Vec<Code>,
    }
    impl Image {
        pub fn assembly(&self) -> String {
            String::new()
        }
        pub fn object(&self) -> Vec<u8> {
            Vec::new()
        }
    }
}
