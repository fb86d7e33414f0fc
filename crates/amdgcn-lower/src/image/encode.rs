//! The bytes of an operation, once its registers are chosen.

use amdgcn_driver::{Diagnostic, Error, error};
use amdgcn_image::Dword;
use amdgcn_isa::RegRange;
use amdgcn_isa::image::ImageInst;

use super::layout::Layout;

/// The first register of each operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers<'a> {
    /// The VGPR of [`Layout::data`] and [`Layout::results`].
    pub data: u16,
    /// The VGPR of each tuple of [`Layout::address`].
    pub address: &'a [u16],
    /// The SGPR of the resource descriptor.
    pub resource: u16,
    /// The SGPR of the sampler descriptor; ignored without a sampler.
    pub sampler: u16,
}

/// One encoded instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// The machine code.
    pub bytes: Vec<u8>,
    /// The same in llvm-mc's syntax.
    pub assembly: String,
}

impl<V> Layout<V> {
    /// The instruction with these registers. A choice that breaks a rule of the layout is an error, and so is one
    /// that asks a register to hold two values.
    pub fn encode(&self, registers: &Registers<'_>) -> Result<Instruction, Error> {
        let target = self.lowering.target;
        let mut inst = self.instruction(registers)?;
        self.check_writes(registers.data, &inst.address)?;
        self.check_reads(registers)?;
        if inst.sampler.is_some_and(|sampler| sampler.overlaps(inst.resource)) {
            return Err(refuse("the sampler overlaps the resource descriptor").into());
        }
        inst.shorten(target);
        let words = inst.encode(target).map_err(|cause| refuse(cause.message))?;
        let mut assembly = String::new();
        inst.print(target, &mut assembly);
        Ok(Instruction { bytes: words.iter().flat_map(|word| word.to_le_bytes()).collect(), assembly })
    }

    fn instruction(&self, registers: &Registers<'_>) -> Result<ImageInst, Diagnostic> {
        let (lowering, target, mods) = (&self.lowering, self.lowering.target, self.lowering.mods);
        if registers.address.len() != lowering.slots.len() {
            let cause =
                format!("the address has {} tuples, not {}", lowering.slots.len(), registers.address.len());
            return Err(refuse(cause));
        }
        let range = |make: fn(u16, u8) -> RegRange, first: u16, count: usize, limit: u16| {
            let fits = usize::from(first) + count <= limit.into();
            fits.then(|| make(first, count as u8))
                .ok_or_else(|| refuse("a register is beyond the end of its file"))
        };
        let vgprs = |first, count| range(RegRange::vgprs, first, count, target.max_vgprs());
        let sgprs = |first, count| range(RegRange::sgprs, first, count, target.max_sgprs());

        let reserved = vgprs(registers.data, lowering.data.len().max(lowering.result.len()))?;
        let address =
            registers.address.iter().zip(&lowering.slots).map(|(&first, &count)| vgprs(first, count.into()));
        Ok(ImageInst {
            mods,
            data: Some(RegRange::new(reserved.first, target.image_unit().data_dwords(&mods))),
            address: address.collect::<Result<_, _>>()?,
            resource: sgprs(registers.resource, lowering.desc.resource_range().len())?,
            sampler: mods.base.has_sampler().then(|| sgprs(registers.sampler, 4)).transpose()?,
        })
    }

    /// What is written before all is read must have registers of its own.
    fn check_writes(&self, data: u16, address: &[RegRange]) -> Result<(), Diagnostic> {
        let written = RegRange::vgprs(data, self.lowering.result.len() as u8);
        if self.early_clobber && address.iter().any(|tuple| tuple.overlaps(written)) {
            return Err(refuse("the results overlap the address"));
        }
        let is_shared =
            |slot: usize| address.iter().filter(|tuple| tuple.overlaps(address[slot])).count() > 1;
        if self.lowering.updated_slots().any(is_shared) {
            return Err(refuse("a tuple that is overwritten overlaps another of the address"));
        }
        Ok(())
    }

    /// Two dwords may share a register only if they agree on each half that both read.
    fn check_reads(&self, registers: &Registers<'_>) -> Result<(), Diagnostic> {
        let lowering = &self.lowering;
        let tuples = registers
            .address
            .iter()
            .zip(lowering.slot_dwords())
            .chain([(&registers.data, &lowering.data[..])]);
        let reads: Vec<_> =
            tuples.flat_map(|(&first, dwords)| (first..).zip(dwords.iter().copied())).collect();
        for (index, &(register, dword)) in reads.iter().enumerate() {
            let mut earlier = reads[..index].iter().filter(|(other, _)| *other == register);
            if let Some(&(_, rival)) = earlier.find(|&&(_, other)| !self.can_share(dword, other)) {
                let [first, second] = [rival, dword].map(|dword| self.name(dword));
                return Err(refuse(format!("v{register} cannot hold both {first} and {second}")));
            }
        }
        Ok(())
    }

    fn can_share(&self, a: Dword, b: Dword) -> bool {
        let number = |operand: u8| self.value_numbers.get(usize::from(operand));
        let halves = |dword| match dword {
            Dword::Whole(operand) => [Some((number(operand), 0)), Some((number(operand), 1))],
            Dword::Low(low) => [Some((number(low), 0)), None],
            Dword::Pair(low, high) => [Some((number(low), 0)), Some((number(high), 0))],
            Dword::Spare => [None; 2],
        };
        halves(a).into_iter().zip(halves(b)).all(|(a, b)| a.zip(b).is_none_or(|(a, b)| a == b))
    }

    fn name(&self, dword: Dword) -> String {
        let is_data = dword.operands().any(|operand| self.lowering.desc.data_range().contains(&operand));
        if is_data { "the data".into() } else { format!("`{}`", self.lowering.dword_name(dword)) }
    }
}

fn refuse(cause: impl ToString) -> Diagnostic {
    error(cause, "choose the registers as the layout says")
}
