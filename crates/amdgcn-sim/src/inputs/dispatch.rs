//! The launch of a kernel as ROCm's runtime makes it: the grid, the wave's place in it, and the memory that
//! describes both ("Code Object V5 Metadata" in AMDGPUUsage, and the dispatch packet of the HSA specification).

use amdgcn_ir::{Function, Kernel};

use crate::grid::{MOST_ITEMS_IN_A_GROUP, Packet, Position, put, queue};
use crate::loader::Pointers;
use crate::math::mix;
use crate::world::{Address, Memory, PRIVATE_APERTURE, SHARED_APERTURE};

/// Apart from where pointer arguments and the code lie.
pub const KERNARG_SEGMENT: u64 = 0x5a00_1234_0000;
pub const DISPATCH_PACKET: u64 = 0x5b00_2345_0040;
pub const QUEUE: u64 = 0x5c00_3456_0000;
pub const DISPATCH_ID: u64 = 0x1_0000_0007;
pub const POINTERS: Pointers =
    Pointers { packet: DISPATCH_PACKET, queue: QUEUE, kernarg: KERNARG_SEGMENT, dispatch_id: DISPATCH_ID };

const GROUP_SIZES: [[u32; 3]; 7] =
    [[8, 8, 1], [16, 16, 1], [4, 4, 4], [64, 1, 1], [8, 4, 2], [5, 3, 2], [16, 8, 8]];

#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    pub position: Position,
    global_offset: [u64; 3],
}

impl Dispatch {
    /// Whether a function gets its ids from the hardware, and not as arguments: a kernel or a built compute shader.
    pub fn starts(function: &Function) -> bool {
        function.attributes.kernel.is_some() || function.attributes.required_size().is_some()
    }

    /// A launch that the function's attributes allow. `chosen` has the ids of the workgroup and then of the first
    /// work-item, where the search has set them.
    pub fn new(function: &Function, lane_count: u32, seed: u64, chosen: [Option<u32>; 6]) -> Self {
        let (kernel, required_size) =
            (function.attributes.kernel.as_ref(), function.attributes.required_size());
        let random = |salt: usize| (mix(mix(seed, 0xd15), salt as u64) >> 32) as u32;
        let (least, most) = function.attributes.workgroup_size.unwrap_or((1, MOST_ITEMS_IN_A_GROUP));
        let mut sizes =
            GROUP_SIZES.into_iter().cycle().skip(random(0) as usize % 4 * 2).take(GROUP_SIZES.len());
        let fitting = sizes.find(|size| (least..=most).contains(&size.iter().product()));
        let group_size = required_size
            .or(fitting)
            .unwrap_or([most, 1, 1])
            .map(|size| size.clamp(1, MOST_ITEMS_IN_A_GROUP));
        // The first workgroup is the likeliest to pass a check of bounds.
        let is_first = seed % 4 != 1;
        let limits = kernel.and_then(|it| it.max_workgroups).unwrap_or([u32::MAX; 3]);
        let group_id = [0, 1, 2].map(|axis| {
            let id = chosen[axis].unwrap_or(if is_first { 0 } else { random(1 + axis) % 3 });
            id % limits[axis].clamp(1, if axis == 0 { 1 << 20 } else { 1 << 15 })
        });
        let [x, y, z] = [0, 1, 2].map(|axis| chosen[3 + axis].unwrap_or(0) % group_size[axis]);
        let first_item = match chosen[3..].iter().any(Option::is_some) {
            true => x + group_size[0] * (y + group_size[1] * z),
            false => random(4) % 2 * lane_count % group_size.iter().product::<u32>(),
        };
        // A compiler that knows the group's size may work out which ids a wave's lanes share.
        let is_aligned = required_size.is_some() || most <= lane_count || chosen[3..] == [None; 3];
        let first_item = if is_aligned { first_item / lane_count * lane_count } else { first_item };
        let global_offset = [0, 1, 2].map(|axis| if is_first { 0 } else { u64::from(random(5 + axis) % 4) });
        Self { position: Position { group_size, group_id, first_item }, global_offset }
    }

    /// The size for a run of all waves of a workgroup: 256 work-items, or as near to that as the function allows.
    pub fn size_of_whole_group(function: &Function, seed: u64) -> [u32; 3] {
        let (least, most) = function.attributes.workgroup_size.unwrap_or((1, MOST_ITEMS_IN_A_GROUP));
        let items = most.min(256).max(least);
        let chosen = if items == 256 && seed % 2 == 1 { [16, 16, 1] } else { [items, 1, 1] };
        function.attributes.required_size().unwrap_or(chosen).map(|size| size.clamp(1, MOST_ITEMS_IN_A_GROUP))
    }

    /// Writes the hidden arguments, the dispatch packet and the queue. The grid is whole workgroups.
    pub fn describe(&self, kernel: &Kernel, memory: &mut Memory) {
        let Position { group_size, group_id, .. } = self.position;
        let mut hidden = [0; 256];
        for axis in 0..3 {
            put(&mut hidden, 4 * axis, 4, (group_id[axis] + 1).into());
            put(&mut hidden, 12 + 2 * axis, 2, group_size[axis].into());
            put(&mut hidden, 40 + 8 * axis, 8, self.global_offset[axis]);
        }
        put(&mut hidden, 64, 2, 3);
        put(&mut hidden, 192, 4, PRIVATE_APERTURE.into());
        put(&mut hidden, 196, 4, SHARED_APERTURE.into());
        put(&mut hidden, 200, 8, QUEUE);
        let grid = [0, 1, 2].map(|axis| (group_id[axis] + 1) * group_size[axis]);
        let packet = Packet { dimensions: 3, grid, group_size, kernarg: KERNARG_SEGMENT, lds_bytes: 0 };
        // The buffers of the runtime's services, from 72 to 120, are inputs like any other pointer.
        memory.preload(Address::global(hidden_arguments(kernel)), &hidden[..72]);
        memory.preload(Address::global(hidden_arguments(kernel) + 192), &hidden[192..]);
        memory.preload(Address::global(DISPATCH_PACKET), &packet.bytes(0));
        memory.preload(Address::global(QUEUE), &queue());
    }
}

/// The address of the hidden arguments: the first multiple of 8 after the explicit ones.
pub fn hidden_arguments(kernel: &Kernel) -> u64 {
    let end = kernel.arguments.iter().map(|argument| argument.offset + argument.size).max().unwrap_or(0);
    KERNARG_SEGMENT + u64::from(end.next_multiple_of(8))
}
