//! A wave's place in a dispatch, and the structures of the HSA specification that describe a dispatch to a kernel.

use crate::math::low_bits;
use crate::world::{PRIVATE_APERTURE, SHARED_APERTURE};

pub const MOST_ITEMS_IN_A_GROUP: u32 = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub group_size: [u32; 3],
    pub group_id: [u32; 3],
    /// The flat number of the work-item in lane 0. The other lanes count up from it.
    pub first_item: u32,
}

impl Position {
    pub fn items(&self) -> u32 {
        self.group_size.iter().product()
    }

    /// The lanes that have a work-item.
    pub fn lanes(&self, lane_count: u32) -> u64 {
        low_bits(lane_count.min(self.items() - self.first_item))
    }

    pub fn item_id(&self, lane: usize) -> [u32; 3] {
        let (item, [x, y, z]) = (self.first_item + lane as u32, self.group_size);
        [item % x, item / x % y, item / (x * y) % z]
    }

    /// Each wave of the workgroup.
    pub fn waves(self, lane_count: u32) -> impl Iterator<Item = Self> {
        (0..self.items()).step_by(lane_count as usize).map(move |first_item| Self { first_item, ..self })
    }
}

/// What a kernel is launched with.
#[derive(Clone, Copy, Debug)]
pub struct Packet {
    pub dimensions: u8,
    /// In work-items. The last workgroup along an axis may be smaller than the others.
    pub grid: [u32; 3],
    pub group_size: [u32; 3],
    /// The address of the arguments.
    pub kernarg: u64,
    /// The kernel's own and the dynamic LDS together.
    pub lds_bytes: u32,
}

impl Packet {
    /// As an `hsa_kernel_dispatch_packet_t`.
    pub(crate) fn bytes(&self, scratch_bytes: u32) -> [u8; 64] {
        const KERNEL_DISPATCH: u64 = 2;
        let mut packet = [0; 64];
        put(&mut packet, 0, 4, u64::from(self.dimensions) << 16 | KERNEL_DISPATCH);
        for axis in 0..3 {
            put(&mut packet, 4 + 2 * axis, 2, self.group_size[axis].into());
            put(&mut packet, 12 + 4 * axis, 4, self.grid[axis].into());
        }
        put(&mut packet, 24, 4, scratch_bytes.into());
        put(&mut packet, 28, 4, self.lds_bytes.into());
        put(&mut packet, 40, 8, self.kernarg);
        packet
    }
}

/// An `amd_queue_t` up to the apertures, which is all that code reads of it.
pub fn queue() -> [u8; 72] {
    let mut queue = [0; 72];
    put(&mut queue, 64, 4, SHARED_APERTURE.into());
    put(&mut queue, 68, 4, PRIVATE_APERTURE.into());
    queue
}

pub fn put(bytes: &mut [u8], offset: usize, size: usize, number: u64) {
    bytes[offset..offset + size].copy_from_slice(&number.to_le_bytes()[..size]);
}
