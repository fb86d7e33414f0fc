//! What the host passes: a shader's user data, and a kernel's arguments.

use amdgcn_ir::{self as ir, AddressSpace, ArgumentKind, KernelArgument};

use super::builder::Builder;
use super::stage::{Argument, Stage};
use super::types::{Type, Value};

/// The most bytes of a kernel's arguments: what OpenCL and HIP let a host pass.
const ARGUMENT_BYTES: u32 = 4096;

impl Builder {
    /// The next user SGPR, or the next two for a 64-bit type. Its value is the same in all lanes.
    ///
    /// In a kernel it is the next argument, without a name.
    pub fn user_data(&mut self, ty: Type) -> Value {
        self.begin("user_data");
        self.next_user_data(ty)
    }

    /// The next `N` dwords of [`Self::user_data`], as `U32`s: 8 for an image, 4 for a sampler or a buffer.
    pub fn user_descriptor<const N: usize>(&mut self) -> [Value; N] {
        self.begin("user_descriptor");
        [(); N].map(|()| self.next_user_data(Type::U32))
    }

    /// A kernel's next argument. The object's metadata has its name and its kind.
    pub fn argument(&mut self, name: &str, argument: Argument) -> Value {
        self.begin("argument");
        self.next_argument(name, argument)
    }

    /// Declares user SGPRs, unless the hardware loads no more.
    pub(super) fn user_sgprs(&mut self, ty: ir::Type, lanes: usize) -> ir::Values {
        let limit =
            ir::Interface::max_user_data(self.function.convention, self.module.os(), self.target.machine);
        let (before, more) = (self.user_dwords, lanes as u32 * ty.bits() / 32);
        self.user_dwords = before.saturating_add(more);
        if before <= limit && self.user_dwords > limit {
            let cause = format!(
                "the user data takes {} SGPRs, but the hardware loads only {limit} for it",
                self.user_dwords
            );
            self.refuse(cause, "pass the address of a table, and read that with load_descriptor or read");
        }
        self.function.add_param(ty, lanes, true)
    }

    fn next_user_data(&mut self, ty: Type) -> Value {
        if matches!(self.stage, Stage::Kernel(_)) {
            return self.next_argument("", Argument::Value(ty));
        } else if ty.bits() < 32 {
            return self.mistyped("user data", ty, "32 or 64 bits wide", ty);
        }
        let id = self.user_sgprs(ty.ir(), 1).at(0);
        self.wrap(id, ty)
    }

    fn next_argument(&mut self, name: &str, argument: Argument) -> Value {
        let (ty, kind, space) = match argument {
            Argument::Value(Type::Bool) => {
                return self.mistyped("an argument", Type::Bool, "a number", Type::Bool);
            }
            Argument::Value(ty) => (ty, ArgumentKind::Value, None),
            Argument::Buffer => {
                (Type::U64, ArgumentKind::Buffer(AddressSpace::Global), Some(AddressSpace::Global))
            }
            Argument::Image => (Type::U64, ArgumentKind::Image, Some(AddressSpace::Constant)),
            Argument::Sampler => (Type::U64, ArgumentKind::Sampler, Some(AddressSpace::Constant)),
        };
        let Some(kernel) = &mut self.function.attributes.kernel else {
            self.lacks("arguments", "use user_data, or build a kernel");
            return self.stand_in(ty);
        };
        let size = ty.ir().bytes();
        let offset = kernel.explicit_bytes().next_multiple_of(size);
        if offset + size > ARGUMENT_BYTES {
            self.refuse(
                format!("the arguments take more than {ARGUMENT_BYTES} bytes"),
                "pass them in a buffer",
            );
            return self.stand_in(ty);
        }
        let type_name = opencl_name(argument).to_owned();
        kernel.arguments.push(KernelArgument {
            name: name.into(),
            type_name,
            offset,
            size,
            align: size,
            kind,
            ..Default::default()
        });
        let id = self.function.add_param(ty.ir(), 1, true).at(0);
        if let Some(param) = self.function.params.last_mut() {
            param.kernarg_offset = Some(offset);
            param.pointer =
                space.map(|space| ir::PointerFacts { space, align: 1, no_alias: false, read_only: false });
        }
        self.wrap(id, ty)
    }
}

/// The type as the metadata spells it, so that a runtime can tell a float from an integer.
fn opencl_name(argument: Argument) -> &'static str {
    match argument {
        Argument::Value(Type::Bool) => "bool",
        Argument::Value(Type::U8) => "uchar",
        Argument::Value(Type::I8) => "char",
        Argument::Value(Type::U16) => "ushort",
        Argument::Value(Type::I16) => "short",
        Argument::Value(Type::U32) => "uint",
        Argument::Value(Type::I32) => "int",
        Argument::Value(Type::U64) => "ulong",
        Argument::Value(Type::I64) => "long",
        Argument::Value(Type::F16) => "half",
        Argument::Value(Type::F32) => "float",
        Argument::Value(Type::F64) => "double",
        Argument::Buffer => "void*",
        Argument::Image => "",
        Argument::Sampler => "sampler_t",
    }
}
