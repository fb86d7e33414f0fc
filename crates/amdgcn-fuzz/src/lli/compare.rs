//! Compares the results of the simulated wave with the host's.

use super::program::{Output, Program};
use super::rows::Tolerance;
use super::types::Scalar;

/// Describes the first result that differs. `ours` has the lanes of each VGPR, and `None` where one is undefined.
pub fn first_difference(program: &Program, ours: &[Vec<Option<u32>>], host: &[u32]) -> Option<String> {
    let mut first = 0;
    program.outputs.iter().find_map(|output| {
        let dwords = first..first + output.ty.dwords() as usize;
        first = dwords.end;
        host.chunks(program.output_dwords() as usize).enumerate().find_map(|(lane, expected)| {
            let (found, expected) =
                (ours[dwords.clone()].iter().map(|vgpr| vgpr[lane]), &expected[dwords.clone()]);
            if found
                .clone()
                .zip(expected)
                .all(|(found, &expected)| found.is_some_and(|found| agrees(output, found, expected)))
            {
                return None;
            }
            let inputs: String = program
                .inputs
                .iter()
                .map(|input| format!(" {}={:x?}", input.name, input.values[lane]))
                .collect();
            let found: Vec<_> =
                found.map(|dword| dword.map_or("undefined".into(), |dword| format!("{dword:x}"))).collect();
            Some(format!(
                "`{}` gives [{}] and should give {expected:x?}, for{inputs}",
                output.statement,
                found.join(", ")
            ))
        })
    })
}

fn agrees(output: &Output, found: u32, expected: u32) -> bool {
    let is_half = output.ty.scalar == Scalar::Half;
    let value =
        |bits: u32| if is_half { half::f16::from_bits(bits as u16).to_f32() } else { f32::from_bits(bits) };
    match output.tolerance {
        _ if found == expected => true,
        Tolerance::Exact => false,
        _ if value(found).is_nan() || value(expected).is_nan() => false,
        // Numbers of opposite signs are far apart in their bits, and so are the two zeros.
        Tolerance::Ulps(ulps) => found.abs_diff(expected) <= if is_half { 2 } else { ulps },
        Tolerance::Absolute => (value(found) - value(expected)).abs() <= if is_half { 8e-3 } else { 2e-6 },
    }
}
