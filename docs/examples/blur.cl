kernel void blur(read_only image2d_t in, sampler_t edge, int radius, write_only image2d_t out) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++)
            sum += read_imagef(in, edge, pixel + (int2)(x, y));
    write_imagef(out, pixel, sum / ((2 * radius + 1) * (2 * radius + 1)));
}
