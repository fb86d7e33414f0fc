//! The registers that a function starts with, listed for its launch data.

use amdgcn_ir::{CallingConvention, Function};
use amdgcn_isa::Target;

use super::inputs::{Home, Inputs, Preload};
use crate::launch::{Input, RegisterSlot};

#[derive(Clone, Debug, Default)]
pub struct Slots {
    pub sgprs: Vec<RegisterSlot>,
    pub vgprs: Vec<RegisterSlot>,
}

impl Slots {
    pub(super) fn new(function: &Function, inputs: &Inputs, target: Target) -> Self {
        let mut slots = Self::default();
        for &(value, first) in &inputs.preloads {
            slots.add(Home::Sgpr(first), value.dwords(), preloaded(value, function.convention));
        }
        let ring = function.attributes.interface.as_ref().and_then(|interface| interface.attribute_ring);
        let mut numbers = (0..).map(|number| match ring {
            Some(ring) if number == ring => Input::AttributeRing,
            _ => Input::Argument(number - u32::from(ring.is_some_and(|ring| ring < number))),
        });
        for (param, &home) in function.params.iter().zip(&inputs.params) {
            let Some(input) = param.input.map(Input::Stage).or_else(|| numbers.next()) else { continue };
            slots.add(home, Inputs::dwords_of(param, function, target) as u16, input);
        }
        let user_end = inputs.first_user_sgpr + inputs.user_sgprs;
        let ends = slots.sgprs.iter().map(|slot| slot.first + slot.count);
        let filled = ends.filter(|&end| end <= user_end).fold(inputs.first_user_sgpr, u16::max);
        slots.add(Home::Sgpr(filled), user_end - filled, Input::Padding);
        match inputs.workitem_ids {
            2.. if target.packs_workitem_ids() => slots.add(Home::Vgpr(0), 1, Input::PackedLocalIds),
            axes => (0..axes).for_each(|axis| slots.add(Home::Vgpr(axis.into()), 1, Input::LocalId(axis))),
        }
        slots
    }

    /// Keeps each list in order.
    pub fn add(&mut self, home: Home, count: u16, input: Input) {
        let (list, first) = match home {
            Home::Sgpr(first) if count > 0 => (&mut self.sgprs, first),
            Home::Vgpr(first) if count > 0 => (&mut self.vgprs, first),
            _ => return,
        };
        list.insert(list.partition_point(|slot| slot.first <= first), RegisterSlot { first, count, input });
    }
}

fn preloaded(value: Preload, stage: CallingConvention) -> Input {
    match value {
        Preload::ImplicitBuffer if stage.is_compute() => Input::ScratchAddress,
        Preload::ImplicitBuffer => Input::ScratchTable,
        Preload::GlobalTable => Input::GlobalTable,
        Preload::PrivateSegmentBuffer => Input::ScratchDescriptor,
        Preload::DispatchPacket => Input::DispatchPacket,
        Preload::Queue => Input::Queue,
        Preload::KernargSegment => Input::KernargSegment,
        Preload::DispatchId => Input::DispatchId,
        Preload::FlatScratchInit => Input::FlatScratchInit,
        Preload::WorkgroupId(axis) => Input::WorkgroupId(axis),
    }
}
