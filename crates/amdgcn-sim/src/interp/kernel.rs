//! What a kernel finds when it starts: its arguments in memory, and the system values.

use std::collections::BTreeMap;

use amdgcn_ir::{Function, Kernel, SystemValue};

use crate::inputs::Inputs;
use crate::inputs::dispatch::{
    DISPATCH_ID, DISPATCH_PACKET, Dispatch, KERNARG_SEGMENT, QUEUE, hidden_arguments,
};
use crate::world::{Address, Memory};

/// Fills the kernarg segment. An argument that is passed `byref` gets its contents when it is loaded.
pub fn lay_out_arguments(
    function: &Function,
    kernel: &Kernel,
    dispatch: &Dispatch,
    inputs: Inputs,
    memory: &mut Memory,
) {
    dispatch.describe(kernel, memory);
    let mut dwords = BTreeMap::<u32, [u8; 4]>::new();
    for param in &function.params {
        let bytes = param.values.iter().flat_map(|&value| {
            inputs.argument(value, 0).to_le_bytes().into_iter().take(function.ty(value).bytes() as usize)
        });
        for (offset, byte) in (param.kernarg_offset.unwrap_or(0)..).zip(bytes) {
            // Padding holds anything.
            dwords.entry(offset / 4).or_insert([0xa5; 4])[offset as usize % 4] = byte;
        }
    }
    for (index, bytes) in dwords {
        memory.preload(Address::global(KERNARG_SEGMENT + 4 * u64::from(index)), &bytes);
    }
}

pub fn system_value(
    kernel: Option<&Kernel>,
    dispatch: &Dispatch,
    value: SystemValue,
    lane: usize,
) -> Option<u64> {
    Some(match value {
        SystemValue::WorkgroupId(axis) => dispatch.position.group_id[usize::from(axis)].into(),
        SystemValue::WorkitemId(axis) => dispatch.position.item_id(lane)[usize::from(axis)].into(),
        _ if kernel.is_none() => return None,
        SystemValue::KernargSegment => KERNARG_SEGMENT,
        SystemValue::HiddenArguments => hidden_arguments(kernel?),
        SystemValue::DispatchPacket => DISPATCH_PACKET,
        SystemValue::Queue => QUEUE,
        SystemValue::DispatchId => DISPATCH_ID,
        _ => return None,
    })
}
