//! What the builder ends with.

use amdgcn_driver::{Error, Unit};

use super::locations::Locations;
use crate::Binary;

/// A finished shader, for [`Compiler::compile`](crate::Compiler::compile).
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) unit: Unit,
    pub(crate) locations: Locations,
}

impl Shader {
    /// Runs the shader and its machine code on a simulated wave with the same random inputs, as
    /// `amdgcn-lower verify` does. The float rules are those that the code was compiled with.
    /// An error says where they differ, or why they could not be run.
    pub fn verify(&self, binary: &Binary) -> Result<(), Error> {
        let verified = self.unit.clone().relaxed(binary.float_rules()).verify(
            &binary.object(),
            &amdgcn_sim::Settings::default(),
            1,
        );
        verified.map(drop).map_err(|cause| self.locations.explain(cause))
    }
}
