//! NumPy's `.npy` files.

use std::io::{self, BufRead, Read};

use npyz::{DType, Endianness, Field, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::{Array, Error, Layout};

/// NumPy's own limit.
const MOST_HEADER_BYTES: u64 = 10_000;
/// The parser's time doubles with each level of brackets. Records within records within records need 8.
const MOST_NESTING: i32 = 10;
const RESAVE: &str = "write it with numpy.save";

pub fn decode(mut file: impl BufRead) -> Result<Array, Error> {
    let header = read_header(&mut file)?;
    if header.uses_pickled_array() {
        return Err(Error::new("the array holds Python objects", "convert it to numbers with astype"));
    }
    let layout = Layout { dtype: little_endian(&header.dtype()), shape: header.shape().to_vec() };
    let size = layout.bytes()?;
    let mut bytes = Vec::with_capacity(size);
    if file.take(size as u64).read_to_end(&mut bytes)? < size {
        let cause = format!("the file is cut short: {layout} has {size} bytes, not {}", bytes.len());
        return Err(Error::new(cause, RESAVE));
    }
    let item_bytes = layout.dtype.num_bytes().unwrap_or(0).max(1);
    let stored = header.dtype();
    if stored != layout.dtype {
        bytes.chunks_mut(item_bytes).for_each(|item| swap_bytes(&stored, item));
    }
    if header.order() == Order::Fortran {
        bytes = in_c_order(&bytes, item_bytes, &header);
    }
    Ok(Array { layout, bytes })
}

pub fn encode(array: Array) -> Result<Vec<u8>, Error> {
    let Array { layout: Layout { dtype, shape }, mut bytes } = array;
    let header = WriteOptions::new_header_only().dtype(dtype).shape(&shape).writer(Vec::new());
    bytes.splice(..0, header.write_header_only()?);
    Ok(bytes)
}

fn read_header(file: impl BufRead) -> Result<NpyHeader, Error> {
    // The magic string, the version and a length come first. The text then ends with its line.
    const PREFIX_BYTES: usize = 10;
    let (mut file, mut header) = (file.take(MOST_HEADER_BYTES), Vec::new());
    file.by_ref().take(PREFIX_BYTES as u64).read_to_end(&mut header)?;
    file.read_until(b'\n', &mut header)?;
    let mut depths = header.iter().skip(PREFIX_BYTES).scan(0, |depth, byte| {
        *depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        Some(*depth)
    });
    if header.starts_with(b"\x93NUMPY") && depths.any(|depth| depth > MOST_NESTING) {
        return Err(Error::new(
            "the .npy header nests too deeply",
            "save the array's bytes, with view('u1')",
        ));
    }
    NpyHeader::from_reader(&header[..]).map_err(unreadable)
}

fn unreadable(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => Error::new("the .npy header is cut short", RESAVE),
        io::ErrorKind::InvalidData => {
            // The parser's further lines quote the header.
            let cause = cause.to_string();
            Error::new(format!("this is no .npy file: {}", cause.lines().next().unwrap_or_default()), RESAVE)
        }
        _ => cause.into(),
    }
}

fn little_endian(dtype: &DType) -> DType {
    match dtype {
        DType::Plain(code) => {
            // A single byte has no order.
            let order = if code.num_bytes() == Some(1) { "|" } else { "<" };
            let changed = code.to_string().replace(['<', '>'], order).parse();
            changed.map_or_else(|_| dtype.clone(), DType::Plain)
        }
        DType::Array(length, inner) => DType::Array(*length, Box::new(little_endian(inner))),
        DType::Record(fields) => {
            let convert = |it: &Field| Field { name: it.name.clone(), dtype: little_endian(&it.dtype) };
            DType::Record(fields.iter().map(convert).collect())
        }
    }
}

/// Reverses the big-endian numbers in one item of a type.
fn swap_bytes(dtype: &DType, mut item: &mut [u8]) {
    match dtype {
        _ if item.is_empty() => {}
        DType::Plain(code) if code.endianness() == Endianness::Big => {
            let number_bytes = match code.type_char() {
                TypeChar::Complex => item.len() / 2,
                TypeChar::UnicodeStr => 4,
                TypeChar::ByteStr | TypeChar::RawData => 1,
                _ => item.len(),
            };
            item.chunks_mut(number_bytes).for_each(<[u8]>::reverse);
        }
        DType::Plain(_) => {}
        DType::Array(length, inner) => {
            let stride = item.len() / *length as usize;
            item.chunks_mut(stride).for_each(|part| swap_bytes(inner, part));
        }
        DType::Record(fields) => {
            for Field { dtype, .. } in fields {
                let (part, rest) = item.split_at_mut(dtype.num_bytes().unwrap_or(0));
                swap_bytes(dtype, part);
                item = rest;
            }
        }
    }
}

fn in_c_order(bytes: &[u8], item_bytes: usize, header: &NpyHeader) -> Vec<u8> {
    let mut ordered = Vec::with_capacity(bytes.len());
    for index in 0..(bytes.len() / item_bytes) as u64 {
        let axes = header.shape().iter().zip(header.strides());
        let (_, place) = axes.rfold((index, 0), |(rest, place), (length, stride)| {
            (rest / length, place + rest % length * stride)
        });
        ordered.extend(&bytes[place as usize * item_bytes..][..item_bytes]);
    }
    ordered
}
