//! The registers of the launch data, at the addresses that the chip has for them.
//!
//! An object keeps LLVM's addresses, which GFX12 has moved, and has fewer registers.

use amdgcn_ir::{CallingConvention, ExportFormat};
use amdgcn_isa::Generation::{Gfx10, Gfx12};

use super::code::Code;
use crate::launch::{ConfigRegister, Pixel, Vertex};

/// The `SPI_SHADER_POS_FORMAT` of a position with four components, and the `SPI_SHADER_IDX_FORMAT` with one.
const FOUR_COMPONENTS: u32 = 4;
const ONE_COMPONENT: u32 = 1;

pub fn registers(code: &Code, pixel: Option<&Pixel>, vertex: Option<&Vertex>) -> Vec<ConfigRegister> {
    let mut registers = vec![code.rsrc1(), code.rsrc2()];
    registers.extend(code.rsrc3());
    registers.push(code.tmpring_size());
    if let Some([x, y, z]) = code.info.attributes.required_size() {
        registers.extend([
            ConfigRegister::new("COMPUTE_NUM_THREAD_X", 0xb81c, x),
            ConfigRegister::new("COMPUTE_NUM_THREAD_Y", 0xb820, y),
            ConfigRegister::new("COMPUTE_NUM_THREAD_Z", 0xb824, z),
        ]);
    }
    if code.info.convention == CallingConvention::Pixel {
        let moved = code.pixel_inputs().into_iter().zip([0x2_865c, 0x2_8660]);
        registers.extend(moved.map(|(it, later)| register(code, it.name, [it.address, later], it.value)));
    }
    registers.extend(pixel.into_iter().flat_map(|pixel| of_pixel_shader(code, pixel)));
    registers.extend(vertex.into_iter().flat_map(|vertex| of_vertex_shader(code, vertex)));
    registers
}

/// `addresses` has that before GFX12, and that since.
fn register(code: &Code, name: &'static str, addresses: [u32; 2], value: u32) -> ConfigRegister {
    ConfigRegister::new(name, addresses[usize::from(code.resources.target.generation() >= Gfx12)], value)
}

fn of_pixel_shader(code: &Code, pixel: &Pixel) -> [ConfigRegister; 4] {
    let target = code.resources.target;
    let exported = pixel.colors.into_iter().filter(|&format| format != ExportFormat::Zero);
    let colors = match nibbles(exported.map(|format| format as u32)) {
        // Without export memory the hardware ignores discards, and the null export stalls.
        0 if pixel.depth == ExportFormat::Zero => ExportFormat::R32 as u32,
        colors => colors,
    };
    let channels = pixel.colors.map(|format| match format {
        ExportFormat::Zero => 0,
        ExportFormat::R32 => 0b0001,
        ExportFormat::Gr32 => 0b0011,
        ExportFormat::Ar32 => 0b1001,
        _ => 0b1111,
    });
    // GFX12 has the count in one register with the vertex shader's.
    let attributes = if target.generation() < Gfx12 { bit_width(pixel.attributes) } else { 0 };
    [
        register(
            code,
            "SPI_PS_IN_CONTROL",
            [0x2_86d8, 0x2_8640],
            attributes | u32::from(!target.is_wave64()) << 15,
        ),
        register(code, "SPI_SHADER_Z_FORMAT", [0x2_8710, 0x2_8650], pixel.depth as u32),
        register(code, "SPI_SHADER_COL_FORMAT", [0x2_8714, 0x2_8654], colors),
        register(code, "CB_SHADER_MASK", [0x2_823c, 0x2_8854], nibbles(channels)),
    ]
}

fn of_vertex_shader(code: &Code, vertex: &Vertex) -> Vec<ConfigRegister> {
    let generation = code.resources.target.generation();
    let positions = nibbles((0..vertex.positions).map(|_| FOUR_COMPONENTS));
    let mut registers = vec![register(code, "SPI_SHADER_POS_FORMAT", [0x2_870c, 0x2_864c], positions)];
    if code.info.convention == CallingConvention::Geometry {
        registers.push(register(code, "SPI_SHADER_IDX_FORMAT", [0x2_8708, 0x2_8648], ONE_COMPONENT));
    }
    if generation < Gfx12 {
        let (last, has_none) =
            (bit_width(vertex.parameters >> 1), vertex.parameters == 0 && generation >= Gfx10);
        registers.push(ConfigRegister::new(
            "SPI_VS_OUT_CONFIG",
            0x2_86c4,
            last << 1 | u32::from(has_none) << 7,
        ));
    }
    registers
}

fn nibbles(values: impl IntoIterator<Item = u32>) -> u32 {
    values.into_iter().zip((0..32).step_by(4)).map(|(value, shift)| value << shift).sum()
}

fn bit_width(bits: u32) -> u32 {
    u32::BITS - bits.leading_zeros()
}
