//! The VGPRs that `SPI_PS_INPUT_ADDR` and `SPI_PS_INPUT_ENA` give a pixel shader.

/// How many VGPRs each bit of `SPI_PS_INPUT_ADDR` takes.
pub const PIXEL_VGPRS: [u16; 16] = [2, 2, 2, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1];

/// The GPU hangs without any barycentric coordinates, or if the position's `w` is enabled and none with perspective.
pub fn lacks_barycentrics(enabled: u32) -> bool {
    const PERSPECTIVE: u32 = 0xf;
    const BARYCENTRICS: u32 = 0x7f;
    const POSITION_W: u32 = 1 << 11;
    enabled & if enabled & POSITION_W == 0 { BARYCENTRICS } else { PERSPECTIVE } == 0
}
