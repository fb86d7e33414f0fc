//! Single functions of any size, which show a pass that is not linear.

const HEADER: &str = "target triple = \"amdgcn--\"
define amdgpu_ps float @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x0, float %y) {
";

/// One block of samples, each at a coordinate that the one before it moved.
pub fn calls(count: u32) -> String {
    let step = |i| sample(i) + &format!("  %x{} = fadd float %x{i}, %c{i}\n", i + 1);
    format!("{HEADER}{}  ret float %x{count}\n}}\n", (0..count).map(step).collect::<String>())
}

/// A row of divergent branches, each round a block with a sample.
pub fn blocks(count: u32) -> String {
    let branches = count / 2;
    let step = |i| {
        let next = i + 1;
        format!(
            "  %t{i} = fcmp olt float %x{i}, %y\n  br i1 %t{i}, label %then{i}, label %b{next}\nthen{i}:\n{}  br label %b{next}\n\
             b{next}:\n  %x{next} = phi float [ %x{i}, %b{i} ], [ %c{i}, %then{i} ]\n",
            sample(i)
        )
    };
    format!("{HEADER}b0:\n{}  ret float %x{branches}\n}}\n", (0..branches).map(step).collect::<String>())
}

fn sample(i: u32) -> String {
    format!(
        "  %s{i} = call <4 x float> @llvm.amdgcn.image.sample.lz.2d.v4f32.f32(i32 15, float %x{i}, float %y, \
         <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)\n  %c{i} = extractelement <4 x float> %s{i}, i32 {}\n",
        i % 4
    )
}
