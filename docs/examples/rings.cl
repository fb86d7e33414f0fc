// Draws rings.png: coloured rings that narrow towards the rim, under a grid.
kernel void rings(write_only image2d_t out) {
    int x = get_global_id(0), y = get_global_id(1);
    int ring = ((x - 96) * (x - 96) + (y - 64) * (y - 64)) / 700 % 3;
    float4 colour = ring == 0 ? (float4)(1, 0.8f, 0.2f, 1)
                  : ring == 1 ? (float4)(0.8f, 0.2f, 0.2f, 1)
                              : (float4)(0, 0.2f, 0.4f, 1);
    write_imagef(out, (int2)(x, y), x % 32 == 16 || y % 32 == 16 ? 1 : colour);
}
