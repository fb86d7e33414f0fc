//! A grid of workgroups.

use super::error::{Error, Fault, Thread, require};
use super::setup::Setup;
use super::workers::{Counts, Options, run_all};
use crate::grid::{MOST_ITEMS_IN_A_GROUP, Position};
use crate::hardware::{Hardware, Memory, Resources};

const MOST_ITEMS: u128 = 1 << 32;

pub struct Grid {
    /// The last workgroup along an axis may be smaller than the others.
    pub items: [u64; 3],
    pub group_size: [u32; 3],
    pub lds_bytes: u32,
}

impl Grid {
    pub fn run(&self, setup: &Setup, memory: &Memory, options: &Options) -> Result<Counts, Error> {
        self.check(setup)?;
        let wave_size = setup.code.target().wave_size().lanes();
        let waves = self.group_size.iter().product::<u32>().div_ceil(wave_size);
        let resources =
            Resources { lds_bytes: self.lds_bytes, scratch_bytes: setup.granted_scratch(), wave_size, waves };
        let worker = || {
            let mut hardware = Hardware::new(memory, resources);
            move |group| self.run_group(group, setup, &mut hardware, options)
        };
        Ok(run_all(self.groups().iter().product(), options, worker)?)
    }

    fn check(&self, setup: &Setup) -> Result<(), Error> {
        let (lds, most_lds) = (self.lds_bytes, setup.code.target().lds_size());
        let in_group: u128 = self.group_size.into_iter().map(u128::from).product();
        require((1..=MOST_ITEMS_IN_A_GROUP.into()).contains(&in_group), || {
            format!("a workgroup has {in_group} work-items, but must have 1 to {MOST_ITEMS_IN_A_GROUP}")
        })?;
        let all: u128 = self.items.into_iter().map(u128::from).product();
        require(all <= MOST_ITEMS, || {
            format!("the dispatch has {all} work-items, and the limit is {MOST_ITEMS}")
        })?;
        require(lds <= most_lds, || {
            format!("a workgroup needs {lds} bytes of LDS, and the chip has {most_lds}")
        })?;
        setup.check(setup.rsrc2.user_sgprs())
    }

    fn groups(&self) -> [u64; 3] {
        [0, 1, 2].map(|axis| self.items[axis].div_ceil(self.group_size[axis].into()))
    }

    /// The first wave of the workgroup with this flat number.
    fn position(&self, group: u64) -> Position {
        let [x, y, _] = self.groups();
        let id = [group % x, group / x % y, group / (x * y)];
        let group_size = [0, 1, 2].map(|axis| {
            let whole = u64::from(self.group_size[axis]);
            whole.min(self.items[axis] - id[axis] * whole) as u32
        });
        Position { group_size, group_id: id.map(|id| id as u32), first_item: 0 }
    }

    fn run_group(
        &self,
        group: u64,
        setup: &Setup,
        hardware: &mut Hardware,
        options: &Options,
    ) -> Result<Counts, Fault> {
        let (first, lane_count) = (self.position(group), setup.code.target().wave_size().lanes());
        let start = |position: Position| {
            let mut wave = setup.wave(group, position.lanes(lane_count), 0, options);
            setup.rsrc2.start_compute(&mut wave, &setup.user_data, &position);
            wave
        };
        let mut waves: Vec<_> = first.waves(lane_count).map(start).collect();
        setup.run(group, &mut waves, hardware, options).map_err(|fault| {
            Fault::new(fault.stop, waves[fault.wave].exec(), |lane| Thread::WorkItem {
                group: first.group_id,
                local: first.item_id(fault.wave * lane_count as usize + lane),
            })
        })
    }
}
