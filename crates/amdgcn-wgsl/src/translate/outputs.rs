//! The result of an entry point, as the builder's outputs.

use amdgcn_lower::shader::{ExportFormat, Output, Value};
use naga::{Binding, BuiltIn};

use super::data::Data;
use super::inputs::{dword_type, unsupported_builtin};
use super::memory;
use super::state::Translator;
use crate::error::Result;
use crate::layout::Stage;
use crate::reflect;

impl<'a> Translator<'a> {
    pub fn outputs(&self, result: &Data<'a>) -> Result<Vec<Output>> {
        let is_struct = self.job.entry.function.result.as_ref().is_some_and(|it| it.binding.is_none());
        let parts = if is_struct { result.members() } else { std::slice::from_ref(result) };
        let (mut outputs, mut blend_sources) = (Vec::new(), [None; 2]);
        for ((binding, _), data) in reflect::outputs(self.job.module, self.job.entry).zip(parts) {
            match (binding, data) {
                (Binding::BuiltIn(BuiltIn::ClipDistances), Data::Array(distances)) => {
                    let distance = |at: u32| memory::read(&distances.member(at)).scalar().value;
                    outputs.extend(
                        (0..distances.shape.count()).map(|at| Output::ClipDistance(at as u8, distance(at))),
                    );
                }
                (Binding::BuiltIn(BuiltIn::Position { .. }), _) => {
                    outputs.push(Output::Position(channels(data)))
                }
                (Binding::BuiltIn(BuiltIn::FragDepth), _) => outputs.push(Output::Depth(data.scalar().value)),
                (Binding::BuiltIn(BuiltIn::SampleMask), _) => {
                    outputs.push(Output::SampleMask(data.scalar().value))
                }
                (&Binding::BuiltIn(other), _) => return Err(unsupported_builtin(other)),
                (&Binding::Location { blend_src: Some(source), .. }, _) => {
                    blend_sources[source as usize] = Some(channels(data));
                }
                (&Binding::Location { location, .. }, _) => {
                    let output = if self.job.layout.stage == Stage::Vertex {
                        Output::Parameter
                    } else {
                        Output::Color
                    };
                    outputs.push(output(location as u8, channels(data)));
                }
            }
        }
        if let [Some(first), Some(second)] = blend_sources {
            outputs.push(Output::DualSource(ExportFormat::Abgr32, [first, second]));
        }
        Ok(outputs)
    }
}

/// Four dwords, with zeros for those that the value lacks.
fn channels(data: &Data<'_>) -> [Value; 4] {
    let dwords = data.map(|channel| channel.convert(dword_type(channel.ty()))).scalars();
    std::array::from_fn(|at| dwords.get(at).copied().unwrap_or_else(|| dwords[0].like(0)).value)
}
