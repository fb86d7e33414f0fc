//! Ray queries.

use amdgcn_image::{BaseOp, Dim, ImageDesc, RayQuery};

use super::kinds::Ray;
use super::op::ImageOp;

/// A ray query's descriptor is that of a BVH, in 4 SGPRs. A pointer of 64 bits has its low dword first.
impl<V: Copy> ImageOp<V> {
    /// Intersects a ray with one node, from gfx1013 and GFX10.3 on: four results. `inverse` is the reciprocal of the
    /// direction, and [`Self::a16`] makes both halves.
    pub fn intersect_ray(node: V, ray: Ray<V>, inverse: [V; 3]) -> Self {
        Self::ray_query(RayQuery::Node32, &[&[node, ray.extent], &ray.origin, &ray.direction, &inverse])
    }

    /// As [`Self::intersect_ray`], with a node pointer of 64 bits.
    pub fn intersect_ray64(node: [V; 2], ray: Ray<V>, inverse: [V; 3]) -> Self {
        Self::ray_query(RayQuery::Node64, &[&node, &[ray.extent], &ray.origin, &ray.direction, &inverse])
    }

    /// Intersects a ray with the two nodes at these offsets from `base`, on GFX12. It has ten results, and then the
    /// origin and the direction as an instance node leaves them.
    pub fn intersect_ray_dual(base: [V; 2], offsets: [V; 2], ray: Ray<V>, instance_mask: V) -> Self {
        Self::ray_query(
            RayQuery::Dual,
            &[&base, &[ray.extent, instance_mask], &ray.origin, &ray.direction, &offsets],
        )
    }

    /// As [`Self::intersect_ray_dual`], with one node that has eight children.
    pub fn intersect_ray_bvh8(base: [V; 2], offset: V, ray: Ray<V>, instance_mask: V) -> Self {
        Self::ray_query(
            RayQuery::Bvh8,
            &[&base, &[ray.extent, instance_mask], &ray.origin, &ray.direction, &[offset]],
        )
    }

    fn ray_query(query: RayQuery, address: &[&[V]]) -> Self {
        let desc = ImageDesc::new(BaseOp::Bvh(query), Dim::D1);
        Self::described(desc, &[], desc.address_parts().into_iter().zip(address.concat()))
    }
}
