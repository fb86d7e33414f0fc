//! The work-items of a launch, and their workgroups.

use amdgcn_driver::{Diagnostic, error};
use serde::Deserialize;

/// What ROCm aims at when the host leaves the choice to it.
const PREFERRED_GROUP: u32 = 256;

/// What a kernel's code assumes of its grid.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Limits {
    #[serde(rename = ".reqd_workgroup_size")]
    required: Option<[u32; 3]>,
    #[serde(rename = ".max_flat_workgroup_size")]
    most_items: u32,
    #[serde(rename = ".uniform_work_group_size")]
    whole_groups: u32,
    #[serde(rename = ".max_num_workgroups_x")]
    most_groups_x: Option<u32>,
    #[serde(rename = ".max_num_workgroups_y")]
    most_groups_y: Option<u32>,
    #[serde(rename = ".max_num_workgroups_z")]
    most_groups_z: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub(super) dimensions: u8,
    /// In work-items.
    pub(super) size: [u32; 3],
    pub(super) group_size: [u32; 3],
}

impl Limits {
    /// The grid of `global` work-items in groups of `local`, if the kernel allows it.
    pub(super) fn grid(&self, global: &[u32], local: Option<&[u32]>) -> Result<Grid, Diagnostic> {
        let size = three_sizes(global)?;
        let group_size = match local {
            Some(local) => three_sizes(local)?,
            None => three_sizes(&self.required.unwrap_or_else(|| self.fitting_group(size)))?,
        };
        let dimensions = global.len().max(local.map_or(0, <[u32]>::len)) as u8;
        let grid = Grid { dimensions, size, group_size };
        self.check(grid).map(|()| grid)
    }

    /// A large workgroup that divides the grid.
    fn fitting_group(&self, size: [u32; 3]) -> [u32; 3] {
        let mut room = self.most_items.min(PREFERRED_GROUP);
        size.map(|items| {
            let divisor = (1..=room).rfind(|&divisor| items.is_multiple_of(divisor)).unwrap_or(1);
            room /= divisor;
            divisor
        })
    }

    fn check(&self, Grid { size, group_size, .. }: Grid) -> Result<(), Diagnostic> {
        let (group, most_items) = (spell(group_size), self.most_items);
        let rounded = [0, 1, 2].map(|axis| size[axis].div_ceil(group_size[axis]));
        let most_groups = [self.most_groups_x, self.most_groups_y, self.most_groups_z];
        if let Some(required) = self.required.filter(|&required| required != group_size) {
            let cause = format!("the kernel requires workgroups of {}, not {group}", spell(required));
            Err(error(cause, "leave the local size out"))
        } else if group_size.into_iter().fold(1, u32::saturating_mul) > most_items {
            let cause = format!("the kernel allows {most_items} work-items in a workgroup, not {group}");
            Err(error(cause, "choose a smaller local size, or compile it for larger workgroups"))
        } else if self.whole_groups != 0 && (0..3).any(|axis| !size[axis].is_multiple_of(group_size[axis])) {
            let cause = format!("the global size {} is no multiple of the local size {group}", spell(size));
            let enough = [0, 1, 2].map(|axis| rounded[axis].saturating_mul(group_size[axis]));
            Err(error(cause, format!("the kernel needs whole workgroups; round it up to {}", spell(enough))))
        } else if let Some(most) =
            (0..3).find_map(|axis| most_groups[axis].filter(|&most| rounded[axis] > most))
        {
            let cause = format!("the kernel allows {most} workgroups on an axis, not {}", spell(rounded));
            Err(error(cause, "choose a smaller global size"))
        } else {
            Ok(())
        }
    }
}

fn three_sizes(sizes: &[u32]) -> Result<[u32; 3], Diagnostic> {
    if !(1..=3).contains(&sizes.len()) || sizes.contains(&0) {
        return Err(error(format!("{sizes:?} is no size of a grid"), "give one to three positive numbers"));
    }
    Ok([0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))
}

fn spell([x, y, z]: [u32; 3]) -> String {
    format!("{x},{y},{z}")
}
