//! A function's string attributes.

use amdgcn_ir::{Attributes, DenormalMode, Flags};

use super::refusal::{Result, refuse};
use super::walker::Walker;

impl Walker<'_, '_> {
    pub(super) fn attributes(&mut self) -> Result {
        let strings = self.source.function.string_attributes();
        for (key, value) in &strings {
            if apply(&mut self.build.function.attributes, key, value).is_none() {
                let cause = format!("the attribute \"{key}\" has the invalid value \"{value}\"");
                return refuse(cause, "correct or remove the attribute");
            }
            self.float_flags |= match (key.as_str(), value.as_str()) {
                ("no-nans-fp-math", "true") => Flags::NO_NANS,
                ("no-infs-fp-math", "true") => Flags::NO_INFS,
                ("no-signed-zeros-fp-math", "true") => Flags::NO_SIGNED_ZEROS,
                _ => Flags::empty(),
            };
        }
        if strings.iter().all(|(key, _)| key != "denormal-fp-math-f32") {
            let mode = &mut self.build.function.attributes.float_mode;
            mode.denormals_f32 = mode.denormals_f16;
        }
        Ok(())
    }
}

/// `None` if the value is invalid.
pub(crate) fn apply(attributes: &mut Attributes, key: &str, value: &str) -> Option<()> {
    let least = || integer(value.split(',').next()?);
    match key {
        "target-cpu" => attributes.target_cpu = value.to_owned(),
        "target-features" => attributes.target_features = value.to_owned(),
        "denormal-fp-math" => attributes.float_mode.denormals_f16 = denormal_mode(value)?,
        "denormal-fp-math-f32" => attributes.float_mode.denormals_f32 = denormal_mode(value)?,
        "amdgpu-ieee" => attributes.float_mode.ieee = value == "true",
        "amdgpu-dx10-clamp" => attributes.float_mode.dx10_clamp = value == "true",
        "amdgpu-32bit-address-high-bits" => attributes.address_high_bits = integer(value)?,
        "amdgpu-git-ptr-high" => attributes.git_ptr_high = Some(integer(value)?),
        "InitialPSInputAddr" => attributes.initial_ps_input_addr = integer(value)?,
        "amdgpu-color-export" => attributes.color_export = Some(integer(value)? != 0),
        "amdgpu-depth-export" => attributes.depth_export = Some(integer(value)? != 0),
        "amdgpu-ps-wqm-outputs" => attributes.wqm_outputs = true,
        "amdgpu-flat-work-group-size" => {
            let (least, most) = value.split_once(',')?;
            attributes.workgroup_size = Some((integer(least)?, integer(most)?));
        }
        "amdgpu-gds-size" => attributes.gds_size = least()?,
        "amdgpu-lds-size" => attributes.lds_size = least()?,
        "amdgpu-waves-per-eu" => attributes.min_waves = Some(least()?).filter(|&waves| waves > 0),
        "amdgpu-num-sgpr" => attributes.max_sgprs = Some(integer(value)?).filter(|&count| count > 0),
        "amdgpu-num-vgpr" => attributes.max_vgprs = Some(integer(value)?).filter(|&count| count > 0),
        _ => {}
    }
    Some(())
}

/// `OUTPUTS` or `OUTPUTS,INPUTS`. The hardware keeps the sign of what it flushes, so it has no mode for
/// `positive-zero`, and nothing is assumed of that.
fn denormal_mode(text: &str) -> Option<DenormalMode> {
    let read = |mode: &str| match mode {
        "preserve-sign" => Some((true, false)),
        "" | "ieee" => Some((false, false)),
        "dynamic" | "positive-zero" => Some((false, true)),
        _ => None,
    };
    let (outputs, inputs) = text.split_once(',').unwrap_or((text, text));
    let ((flush_inputs, inputs_vary), (flush_outputs, outputs_vary)) = (read(inputs)?, read(outputs)?);
    Some(DenormalMode { flush_inputs, flush_outputs, is_dynamic: inputs_vary || outputs_vary })
}

/// A number as LLVM reads it in an attribute: the prefix gives the radix.
pub(super) fn integer(text: &str) -> Option<u32> {
    let text = text.trim();
    let prefixes = [("0x", 16), ("0X", 16), ("0b", 2), ("0B", 2), ("0o", 8), ("0", 8)];
    let strip = |(prefix, radix)| Some((text.strip_prefix(prefix).filter(|rest| !rest.is_empty())?, radix));
    let (digits, radix) = prefixes.into_iter().find_map::<(&str, u32), _>(strip).unwrap_or((text, 10));
    u32::from_str_radix(digits, radix).ok()
}
