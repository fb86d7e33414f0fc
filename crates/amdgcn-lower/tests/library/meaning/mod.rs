//! What the builder's steps mean. `verify` takes the built shader as its reference, so here the code runs on the
//! simulated device, and plain Rust says what it must give.

mod arithmetic;
mod memory;
mod pixels;
mod subgroup;

use amdgcn_lower::run::Device;
use amdgcn_lower::shader::{Builder, Builtin, Memory, Stage, Type, Value};
use amdgcn_lower::{Compiler, Function, Target};

fn compile(b: Builder, outputs: &[amdgcn_lower::shader::Output]) -> Function {
    Compiler::default().compile(&b.finish(outputs).unwrap()).unwrap().functions()[0].clone()
}

/// Runs one workgroup with a lane for each input. `code` gets that as a `U64`, and gives the lane's results.
/// Each comes back as its bits.
fn per_lane(
    target: &Target,
    inputs: &[u64],
    code: impl FnOnce(&mut Builder, Value) -> Vec<Value>,
) -> Vec<Vec<u64>> {
    let mut b = Builder::new("main", Stage::Compute([inputs.len() as u32, 1, 1]), target);
    let [source, sink] = [(); 2].map(|()| Memory::buffer(b.user_descriptor()));
    let lane = b.builtin(Builtin::LocalIndex);
    let offset = b.mul(lane, 8);
    let input = b.read(Type::U64, source, offset);
    let results = code(&mut b, input);
    for (index, &result) in results.iter().enumerate() {
        let number = if result.ty() == Type::Bool { b.convert(result, Type::U8) } else { result };
        let offset = b.mul_add(lane, 8 * results.len(), 8 * index);
        b.write(sink, offset, number);
    }
    let mut device = Device::new(target);
    let [source, sink] =
        [inputs, &vec![0; inputs.len() * results.len()]].map(|contents| device.buffer(contents).unwrap());
    device.dispatch(&compile(b, &[]), &[source.descriptor(), sink.descriptor()].concat(), [1; 3]).unwrap();
    device.read::<u64>(&sink).chunks(results.len()).map(Vec::from).collect()
}
