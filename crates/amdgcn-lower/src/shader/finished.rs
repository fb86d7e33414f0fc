//! What the builder ends with.

use amdgcn_driver::{Error, Unit, error};
use amdgcn_sim::Settings;

use super::locations::Locations;
use crate::Binary;
use crate::launch::ConfigRegister;

/// A finished shader, for [`Compiler::compile`](crate::Compiler::compile).
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) unit: Unit,
    pub(crate) locations: Locations,
}

impl Shader {
    /// Runs the shader and its machine code on a simulated wave with the same random inputs, as
    /// `amdgcn-lower verify` does. The float rules are those that the code was compiled with.
    /// The wave starts from the launch data alone. An error says where they differ, or why they could not be run.
    pub fn verify(&self, binary: &Binary) -> Result<(), Error> {
        match binary.functions() {
            [function] => self.verify_with(binary, &function.launch.registers),
            _ => Err(error("the binary is not that of one shader", "pass the binary of this shader").into()),
        }
    }

    /// As [`Self::verify`], but the wave starts from these registers in place of the launch data's own. So a
    /// driver can check the words that it will write. A kernel starts from the descriptor in its object.
    pub fn verify_with(&self, binary: &Binary, registers: &[ConfigRegister]) -> Result<(), Error> {
        let registers = registers.iter().map(|register| (register.address, register.value)).collect();
        let settings = Settings { registers: Some(registers), ..Settings::default() };
        let verified = self.unit.clone().relaxed(binary.float_rules()).verify(&binary.object(), &settings, 1);
        verified.map(drop).map_err(|cause| self.locations.explain(cause))
    }
}
