//! Files as other programs save them read as a plain one does, or are refused with the cause.

use std::path::Path;

use amdgcn_files::{Array, Element, FileKind, Layout, output};
use png::{BitDepth, ColorType};

fn read(kind: FileKind, contents: &[u8]) -> Result<Array, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    kind.read(file.path()).map_err(|cause| cause.to_string())
}

fn array(element: Element, shape: &[u64], bytes: &[u8]) -> Array {
    Array { layout: Layout::new(element, shape.to_vec()), bytes: bytes.to_vec() }
}

fn refusal(kind: FileKind, contents: &[u8]) -> String {
    read(kind, contents).unwrap_err()
}

/// A PNG of 2 by 2 pixels. `rows` are its scanlines without their filter bytes.
fn png(colour: ColorType, depth: BitDepth, rows: &[&[u8]], adjust: impl Fn(&mut png::Info<'_>)) -> Vec<u8> {
    let mut info = png::Info::with_size(2, 2);
    (info.color_type, info.bit_depth) = (colour, depth);
    adjust(&mut info);
    // The encoder cannot interlace, so this writes the stream itself, as one stored block.
    let data: Vec<u8> = rows.iter().flat_map(|row| [&[0], *row].concat()).collect();
    let (low, high) = data.iter().fold((1u16, 0u32), |(low, high), &byte| {
        let low = low + u16::from(byte);
        (low, (high + u32::from(low)) % 65521)
    });
    let length = data.len() as u16;
    let adler = (high << 16 | u32::from(low)).to_be_bytes();
    let stream = [&[0x78, 1, 1][..], &length.to_le_bytes(), &(!length).to_le_bytes(), &data, &adler].concat();
    let mut file = Vec::new();
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &stream).unwrap();
    drop(writer);
    file
}

fn grey_picture(alpha: [u8; 4]) -> Array {
    let texels = [0, 85, 170, 255].into_iter().zip(alpha).flat_map(|(grey, alpha)| [grey, grey, grey, alpha]);
    array(Element::U8, &[2, 2, 4], &texels.collect::<Vec<_>>())
}

#[test]
fn every_kind_of_opaque_png_gives_the_same_picture() {
    use {BitDepth::*, ColorType::*};
    let palette = |info: &mut png::Info<'_>| {
        info.palette = Some(vec![255, 255, 255, 170, 170, 170, 85, 85, 85, 0, 0, 0].into());
    };
    let files = [
        png(
            Rgba,
            Eight,
            &[&[0, 0, 0, 255, 85, 85, 85, 255], &[170, 170, 170, 255, 255, 255, 255, 255]],
            |_| {},
        ),
        png(Rgb, Eight, &[&[0, 0, 0, 85, 85, 85], &[170, 170, 170, 255, 255, 255]], |_| {}),
        png(Rgb, Sixteen, &[&[[0; 6], [85; 6]].concat(), &[[170; 6], [255; 6]].concat()], |_| {}),
        png(Grayscale, Eight, &[&[0, 85], &[170, 255]], |_| {}),
        png(Grayscale, Two, &[&[0b0001_0000], &[0b1011_0000]], |_| {}),
        png(Grayscale, Sixteen, &[&[0, 0, 85, 85], &[170, 170, 255, 255]], |_| {}),
        png(Grayscale, Eight, &[&[0], &[85], &[170, 255]], |info| info.interlaced = true),
        png(GrayscaleAlpha, Eight, &[&[0, 255, 85, 255], &[170, 255, 255, 255]], |_| {}),
        png(Indexed, Eight, &[&[3, 2], &[1, 0]], palette),
        png(Indexed, Four, &[&[0x32], &[0x10]], palette),
    ];
    let floats = |array: Array| array.convert_picture(Element::F32, 4).unwrap();
    for (index, file) in files.iter().enumerate() {
        assert_eq!(
            floats(read(FileKind::Png, file).unwrap()),
            floats(grey_picture([255; 4])),
            "file {index}"
        );
    }
}

#[test]
fn a_transparent_colour_becomes_alpha() {
    let keyed = png(ColorType::Grayscale, BitDepth::Eight, &[&[0, 85], &[170, 255]], |info| {
        info.trns = Some(vec![0, 85].into());
    });
    let indexed = png(ColorType::Indexed, BitDepth::Eight, &[&[0, 1], &[2, 3]], |info| {
        info.palette = Some([0, 85, 170, 255].map(|grey| [grey; 3]).concat().into());
        info.trns = Some(vec![255, 0].into());
    });
    for file in [keyed, indexed] {
        assert_eq!(read(FileKind::Png, &file), Ok(grey_picture([255, 0, 255, 255])));
    }
}

#[test]
fn sixteen_bits_are_kept() {
    let file = png(ColorType::Grayscale, BitDepth::Sixteen, &[&[1, 2, 0, 0], &[0; 4]], |_| {});
    let picture = read(FileKind::Png, &file).unwrap();
    assert_eq!(picture.bytes[..8], [2, 1, 2, 1, 2, 1, 255, 255]);
    assert_eq!(read(FileKind::Png, &FileKind::Png.encode(picture.clone()).unwrap()), Ok(picture));
}

#[test]
fn floats_are_clamped_and_rounded_in_a_png() {
    let floats = [-1.0, 1.0 / 3.0, 0.666, 7.0].map(f32::to_le_bytes).concat();
    let file = FileKind::Png.encode(array(Element::F32, &[2, 2, 1], &floats)).unwrap();
    assert_eq!(read(FileKind::Png, &file), Ok(grey_picture([255; 4])));
}

#[test]
fn a_bad_png_is_refused_with_the_cause() {
    let plain = FileKind::Png.encode(grey_picture([255; 4])).unwrap();
    assert_eq!(refusal(FileKind::Png, &plain[..50]), "the PNG is cut short");
    assert!(refusal(FileKind::Png, b"\xff\xd8\xff\xe0 a JPEG").starts_with("this is no valid PNG"));
    let huge = png(ColorType::Rgb, BitDepth::Eight, &[], |info| (info.width, info.height) = (99_999, 99_999));
    assert!(refusal(FileKind::Png, &huge).contains("(99999, 99999, 4) is larger than the limit"));
    let integers = FileKind::Png.check(&Layout::new(Element::I32, vec![2, 2, 4]));
    assert_eq!(integers.unwrap_err().cause, "a PNG cannot hold int32 of shape (2, 2, 4)");
}

fn npy(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn either_order_and_byte_order_gives_the_same_array() {
    let c_order: [u16; 12] = std::array::from_fn(|index| 0x100 + index as u16);
    let fortran_order = [0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11].map(|index| c_order[index]);
    let plain = array(Element::U16, &[2, 3, 2], &c_order.map(u16::to_le_bytes).concat());
    for (is_fortran, numbers) in [("False", c_order), ("True", fortran_order)] {
        for (descr, bytes) in
            [("'<u2'", numbers.map(u16::to_le_bytes)), ("'>u2'", numbers.map(u16::to_be_bytes))]
        {
            let file = npy(descr, is_fortran, "(2, 3, 2)", &bytes.concat());
            assert_eq!(read(FileKind::Npy, &file).as_ref(), Ok(&plain), "{descr} {is_fortran}");
        }
    }
    assert_eq!(read(FileKind::Npy, &FileKind::Npy.encode(plain.clone()).unwrap()), Ok(plain));
}

#[test]
fn each_field_of_a_record_gets_the_devices_byte_order() {
    let descr = "[('tag', '|u1'), ('pair', '>u2', (2,)), ('plain', '<u2'), ('z', '>c8')]";
    let file = npy(descr, "False", "()", &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    let record = read(FileKind::Npy, &file).unwrap();
    assert_eq!(record.bytes, [1, 3, 2, 5, 4, 6, 7, 11, 10, 9, 8, 15, 14, 13, 12]);
    assert_eq!(read(FileKind::Npy, &FileKind::Npy.encode(record.clone()).unwrap()), Ok(record));
}

#[test]
fn a_bad_npy_file_is_refused_with_the_cause() {
    let cases = [
        (npy("'<f4'", "False", "(3,)", &[0; 11]), "cut short: float32 of shape (3) has 12 bytes, not 11"),
        (
            npy("'<f8'", "False", "(99999, 99999)", &[]),
            "float64 of shape (99999, 99999) is larger than the limit",
        ),
        (npy("'|O'", "False", "(1,)", &[]), "Python objects"),
        (npy("'<f4'", "False", "(3,)", &[])[..20].to_vec(), "header is cut short"),
        (npy("'<f4'", "False", &format!("{}1{}", "(1,".repeat(40), ")".repeat(40)), &[]), "nests too deeply"),
        (b"1,2,3\n4,5,6\n".to_vec(), "no .npy file"),
    ];
    for (file, cause) in cases {
        assert!(refusal(FileKind::Npy, &file).contains(cause), "{cause}");
    }
}

#[test]
fn one_output_that_fails_leaves_the_others_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.npy");
    std::fs::write(&old, "old").unwrap();
    let files: [(&Path, &[u8]); 2] = [(&old, b"new"), (&folder.path().join("missing/new.npy"), b"new")];
    assert!(output::write(&files).unwrap_err().to_string().contains("missing/new.npy"));
    assert_eq!(std::fs::read(&old).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
