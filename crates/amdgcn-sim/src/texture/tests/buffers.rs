//! Range checks, swizzled addresses and formatted elements.

use amdgcn_isa::descriptor::BufferField::{self, *};

use super::bench::{CHIPS, set, target};
use crate::hardware::Memory;
use crate::texture::{Buffer, BufferPlace};

fn buffer(chip: &str, fields: &[(BufferField, u32)]) -> Buffer {
    let (target, mut descriptor) = (target(chip), [0; 4]);
    fields.iter().for_each(|&(field, value)| set(&mut descriptor, field.on(target.chip()), value));
    Buffer::decode(target, descriptor).unwrap()
}

fn at(index: Option<u32>, offset: u32, scalar_offset: u32) -> BufferPlace {
    BufferPlace { index, offset, scalar_offset, lane: 3 }
}

#[test]
fn a_raw_buffer_ends_with_its_bytes() {
    for chip in CHIPS {
        let buffer = buffer(chip, &[(BaseAddress, 100), (NumRecords, 16), (OobSelect, 3)]);
        let offsets = [(12, 0), (4, 8), (16, 0), (8, 8), (u32::MAX - 3, 8)];
        let found = offsets.map(|(offset, scalar)| buffer.locate(at(None, offset, scalar), 4));
        assert_eq!(found, [Some(112), Some(112), None, None, None], "{chip}");
        assert_eq!([12, 16].map(|offset| buffer.locate_scalar(offset)), [Some(112), None]);
    }
}

#[test]
fn records_are_elements_but_on_gfx8() {
    for chip in CHIPS {
        let buffer = buffer(chip, &[(Stride, 8), (NumRecords, 16)]);
        let count = (0..20).filter(|&index| buffer.locate(at(Some(index), 4, 0), 4).is_some()).count();
        assert_eq!(count, if chip == "gfx803" { 2 } else { 16 }, "{chip}");
    }
}

#[test]
fn scratch_interleaves_the_dwords_of_its_lanes() {
    for chip in CHIPS {
        let swizzle = [(SwizzleEnable, 1), (ElementSize, 1), (IndexStride, 3), (AddTidEnable, 1)];
        let buffer = buffer(chip, &[&swizzle[..], &[(NumRecords, u32::MAX), (OobSelect, 3)]].concat());
        assert_eq!(buffer.locate(at(None, 9, 1024), 1), Some(1024 + 2 * 256 + 3 * 4 + 1), "{chip}");
    }
}

#[test]
fn elements_have_the_format_of_the_descriptor_or_of_the_instruction() {
    for chip in CHIPS {
        let mut memory = Memory::default();
        let address = memory.upload("the buffer", &[1u8, 2, 3, 4]).unwrap();
        let records = if chip == "gfx803" { 4 } else { 2 };
        let place = [(BaseAddress, address as u32), (Stride, 2), (NumRecords, records)];
        let rg8_uint =
            [(DataFormat, 3), (NumFormat, 4), (Format, 18), (DstSelX, 5), (DstSelY, 4), (DstSelW, 1)];
        let bound = buffer(chip, &[&place[..], &rg8_uint].concat());
        let elements = bound.elements(None, false).unwrap();
        let load = |index| elements.load(&memory, at(Some(index), 0, 0)).unwrap();
        assert_eq!([1, 2].map(load), [[4, 3, 0, 1], [0, 0, 0, 1]], "{chip}");

        elements.store(&memory, at(Some(1), 0, 0), &[300, 7]).unwrap();
        elements.store(&memory, at(Some(2), 0, 0), &[9, 9]).unwrap();
        let r16_uint = if Format.on(target(chip).chip()).is_some() { 11 } else { 2 | 4 << 4 };
        let typed =
            |buffer: &Buffer| buffer.elements(Some(r16_uint), false)?.load(&memory, at(Some(1), 0, 0));
        assert_eq!(typed(&bound), Ok([0xff07, 0, 0, 1]), "{chip}");
        assert_eq!(typed(&buffer(chip, &place)), Ok([0; 4]), "{chip}");
    }
}
