//! Ray queries.

use amdgcn_isa::image::{ImageFlags, ImageMods, RayQuery};
use amdgcn_isa::{Generation, ImageSrc, Inst, Reg};
use smallvec::SmallVec;

use super::address::{Cursor, Part, Parts};
use super::operands::{address_slots, data_register};
use crate::math::lanes;
use crate::wave::Wave;
use crate::wave::bits::Bits;
use crate::world::{Word, World};

/// The address of a ray query. In place of the inverse direction, the dual and BVH8 forms have offsets.
struct Ray {
    node: Parts,
    extent: Part,
    instance_mask: Option<Part>,
    origin: Parts,
    direction: Parts,
    inverse: Parts,
}

impl Ray {
    fn new(query: RayQuery, a16: bool, slots: &[Reg], generation: Generation) -> Self {
        let node_dwords = if query == RayQuery::Node32 { 1 } else { 2 };
        let (extent_dwords, last_dwords) = match query {
            RayQuery::Dual => (2, 2),
            RayQuery::Bvh8 => (2, 1),
            RayQuery::Node32 | RayQuery::Node64 => (1, 3),
        };
        // From GFX11 on, a slot holds a whole group.
        let groups = slots.iter().zip([node_dwords, extent_dwords, 3, 3, last_dwords]);
        let spread: SmallVec<[Reg; 13]> = match generation {
            Generation::Gfx10 => slots.into(),
            _ => groups.flat_map(|(first, count)| (0..count).map(|index| first.offset(index))).collect(),
        };
        let mut cursor = Cursor::new(&spread);
        let node = cursor.run(node_dwords.into(), false);
        let extent = cursor.run(extent_dwords.into(), false);
        let origin = cursor.run(3, false);
        let both = cursor.run(3 + usize::from(last_dwords), a16);
        let (direction, inverse) = if a16 && generation >= Generation::Gfx11 {
            both.chunks(2).map(|pair| (pair[0], pair[1])).unzip()
        } else {
            (both[..3].into(), both[3..].into())
        };
        Self { node, extent: extent[0], instance_mask: extent.get(1).copied(), origin, direction, inverse }
    }
}

impl Wave {
    pub(super) fn intersect_ray(&mut self, inst: &Inst, mods: ImageMods, query: RayQuery, world: &World) {
        let ray = Ray::new(query, mods.has(ImageFlags::A16), &address_slots(inst), self.target.generation());
        let (descriptor, is_known) = self.registers.descriptor(inst.src(ImageSrc::Resource));
        let is_updated = ray.instance_mask.is_some();
        let hits = (0..if is_updated { 10 } else { 4 }).map(|index| data_register(inst).offset(index));
        let updated = ray.origin.iter().chain(&ray.direction).filter(|_| is_updated).map(|part| part.reg);
        let results: SmallVec<[Reg; 16]> = hits.chain(updated).collect();
        for lane in lanes(self.exec()) {
            let read = |part: &Part| part.read(&self.registers, lane, true);
            let node = [0, 1].map(|index| ray.node.get(index).map_or(Word::ZERO, read));
            let mut words: SmallVec<[Word; 12]> = node.into_iter().collect();
            words.extend([ray.extent].iter().chain(&ray.origin).chain(&ray.direction).map(read));
            words.extend(ray.instance_mask.map(|mask| Word::from(Bits::from(read(&mask)).low(8))));
            words.extend(ray.inverse.iter().map(read));
            for (index, &reg) in results.iter().enumerate() {
                let value = Bits::from(world.intersect_ray(descriptor, &words, index));
                self.registers.set_lane(reg, lane, value.known_if(is_known));
            }
        }
    }
}
