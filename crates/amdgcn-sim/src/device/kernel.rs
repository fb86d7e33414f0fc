//! A kernel, launched by its descriptor as HSA's command processor does it.

use amdgcn_isa::Target;

use super::code::Code;
use super::compute::Grid;
use super::error::Error;
use super::setup::Setup;
use super::workers::{Counts, Options};
use crate::grid::{Packet, queue};
use crate::hardware::Memory;
use crate::loader::{Descriptor, Object, Pointers};
use crate::world::Word;

/// What each work-item gets on top of the fixed size, if the compiler cannot tell how deep the stack grows.
const DYNAMIC_STACK_BYTES: u32 = 16 << 10;

pub struct Kernel {
    code: Code,
    descriptor: Descriptor,
    /// The addresses of the dispatch packet and the queue.
    packet: u64,
    queue: u64,
}

impl Kernel {
    /// Loads it from a relocatable or a linked object. The wave size is the descriptor's, whatever `target` says.
    pub fn load(target: Target, elf: &[u8], name: &str, memory: &mut Memory) -> Result<Self, Error> {
        let object = Object::parse(elf)?;
        let entry = object.function(name)?;
        let descriptor = entry.config.descriptor;
        let descriptor =
            descriptor.ok_or_else(|| Error::Launch(format!("`{name}` has no kernel descriptor")))?;
        let target = target.with_wave_size(descriptor.wave_size()).unwrap_or(target);
        if let Some(fault) = descriptor.fault(target, 0) {
            return Err(Error::Launch(fault.into()));
        }
        Ok(Self {
            code: Code::link(&object, entry, target, memory)?,
            descriptor,
            packet: memory.allocate("the dispatch packet", 64)?,
            queue: memory.upload("the queue", &queue())?,
        })
    }

    /// The LDS that it has without any dynamic part, which follows it.
    pub fn lds_bytes(&self) -> u32 {
        self.descriptor.lds_bytes
    }

    /// The address for `hidden_queue_ptr`.
    pub fn queue(&self) -> u64 {
        self.queue
    }

    /// `memory` is the one that it was loaded into. The caller has filled the kernarg segment, hidden arguments too.
    pub fn dispatch(&self, memory: &Memory, packet: &Packet, options: &Options) -> Result<Counts, Error> {
        let Descriptor { rsrc1, rsrc2, private_bytes, .. } = self.descriptor;
        let stack = if self.descriptor.scratch_bytes().is_none() { DYNAMIC_STACK_BYTES } else { 0 };
        let scratch_bytes = private_bytes.saturating_add(stack);
        memory
            .write(self.packet, &packet.bytes(scratch_bytes))
            .map_err(|error| Error::Launch(error.to_string()))?;
        let pointers =
            Pointers { packet: self.packet, queue: self.queue, kernarg: packet.kernarg, dispatch_id: 0 };
        let mut user_data = self.descriptor.user_sgprs(pointers, |address| {
            let loaded = memory.allocation(address).and_then(|arguments| arguments.load(address, 4));
            loaded.map_or(Word::UNKNOWN, |dword| Word::exact(dword as u32))
        });
        user_data.resize(rsrc2.user_sgprs(), Word::UNKNOWN);
        let setup = Setup { code: &self.code, rsrc1, rsrc2, user_data, scratch_bytes };
        let grid = Grid {
            items: packet.grid.map(u64::from),
            group_size: packet.group_size,
            lds_bytes: packet.lds_bytes,
        };
        grid.run(&setup, memory, options)
    }
}
