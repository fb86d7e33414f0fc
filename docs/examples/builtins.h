// The few OpenCL built-ins that the examples call, for a machine without ROCm's device libraries.
#define BUILTIN __attribute__((overloadable))

// The runtime passes an image or a sampler as the address of its descriptor.
#define IMAGE(image) (*__builtin_astype(image, constant int8 *))
#define SAMPLER(sampler) (*__builtin_astype(sampler, constant int4 *))

float4 image_sample(int dmask, float x, float y, int8 image, int4 sampler, bool unorm, int flags, int policy)
    __asm("llvm.amdgcn.image.sample.lz.2d.v4f32.f32.v8i32.v4i32");
void image_store(float4 texel, int dmask, int x, int y, int8 image, int flags, int policy)
    __asm("llvm.amdgcn.image.store.2d.v4f32.i32.v8i32");

BUILTIN size_t get_global_id(uint axis) {
    if (axis == 0)
        return __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
    if (axis == 1)
        return __builtin_amdgcn_workgroup_id_y() * __builtin_amdgcn_workgroup_size_y() + __builtin_amdgcn_workitem_id_y();
    return __builtin_amdgcn_workgroup_id_z() * __builtin_amdgcn_workgroup_size_z() + __builtin_amdgcn_workitem_id_z();
}

BUILTIN float4 read_imagef(read_only image2d_t image, sampler_t sampler, int2 at) {
    return image_sample(0xf, at.x, at.y, IMAGE(image), SAMPLER(sampler), false, 0, 0);
}

BUILTIN void write_imagef(write_only image2d_t image, int2 at, float4 texel) {
    image_store(texel, 0xf, at.x, at.y, IMAGE(image), 0, 0);
}
