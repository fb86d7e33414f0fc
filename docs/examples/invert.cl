// Inverts an image. With ROCm's device libraries one would call get_global_id, read_imagef and write_imagef;
// this names what they call, so that it needs no library.
typedef float float4 __attribute__((ext_vector_type(4)));
typedef int descriptor __attribute__((ext_vector_type(8)));

float4 image_load(int dmask, int x, int y, descriptor image, int flags, int policy)
    __asm("llvm.amdgcn.image.load.2d.v4f32.i32.v8i32");
void image_store(float4 texel, int dmask, int x, int y, descriptor image, int flags, int policy)
    __asm("llvm.amdgcn.image.store.2d.v4f32.i32.v8i32");

// The runtime passes an image as the address of its descriptor.
#define DESCRIPTOR(image) (*__builtin_astype(image, constant descriptor *))

__attribute__((reqd_work_group_size(8, 8, 1)))
kernel void invert(read_only image2d_t in, write_only image2d_t out, int width, int height) {
    int x = __builtin_amdgcn_workgroup_id_x() * 8 + __builtin_amdgcn_workitem_id_x();
    int y = __builtin_amdgcn_workgroup_id_y() * 8 + __builtin_amdgcn_workitem_id_y();
    if (x >= width || y >= height)
        return;
    float4 texel = image_load(0xf, x, y, DESCRIPTOR(in), 0, 0);
    texel.xyz = 1.0f - texel.xyz;
    image_store(texel, 0xf, x, y, DESCRIPTOR(out), 0, 0);
}
