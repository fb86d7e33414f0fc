//! The way in for LLVM IR.

use amdgcn_driver::{Diagnostic, Error, Goal, llvm};
use amdgcn_llvm::Source;

use crate::inkwell::module::Module;
use crate::{Binary, Compiler, Report, Target};

/// What rewriting the image calls of a module did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rewritten {
    /// What became of each call.
    pub report: Report,
    /// One for each call that the chip cannot run. Such a call is left as it is.
    pub warnings: Vec<Diagnostic>,
}

/// # Untrusted IR
///
/// LLVM's reader and verifier can crash, hang or exhaust memory on corrupt input, bitcode above all, and no
/// library can contain that. Hand IR that you do not trust to a child process with limits on time and memory,
/// as the `amdgcn-lower` tool does.
///
/// The first call that reads bytes sets LLVM's option `-disable-auto-upgrade-debug-info` for the whole
/// process. Without it, LLVM aborts on a broken module that has debug information.
impl Compiler {
    /// Compiles every function of a `.ll` or `.bc` file. Diagnostics about text have its lines.
    ///
    /// ```
    /// use amdgcn_lower::{Compiler, Target};
    ///
    /// let ir = "
    ///     define amdgpu_ps float @green(<8 x i32> inreg %image, i32 %x) {
    ///       %texel = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
    ///       %green = extractelement <4 x float> %texel, i32 1
    ///       ret float %green
    ///     }";
    /// let binary = Compiler::default().compile_ir(ir.as_bytes(), &Target::new("gfx1100")?)?;
    /// assert!(binary.assembly().contains("image_load v0, v0, s[0:7] dmask:0x2"));
    /// # Ok::<(), amdgcn_lower::Error>(())
    /// ```
    pub fn compile_ir(&mut self, ir: &[u8], target: &Target) -> Result<Binary, Error> {
        let source = Source::new(ir);
        let unit = llvm::read(&source, &target.request)?;
        Ok(Binary::new(llvm::compile(&source, unit, &self.options, Goal::Code, 1)?))
    }

    /// Verifies a module and compiles its functions. The module stays as it is.
    pub fn compile_module(&mut self, module: &Module<'_>, target: &Target) -> Result<Binary, Error> {
        Ok(Binary::new(llvm::walk(module, &target.request)?.compile(&self.options, Goal::Code, 1)?))
    }

    /// Rewrites the image calls of a `.ll` or `.bc` file, and gives the text of the whole module.
    pub fn rewrite_ir(&mut self, ir: &[u8], target: &Target) -> Result<(Vec<u8>, Rewritten), Error> {
        let (text, (report, warnings)) =
            llvm::rewrite_source(&Source::new(ir), &target.request, &self.options)?;
        Ok((text, Rewritten { report: Report(report), warnings }))
    }

    /// Verifies a module and rewrites its image calls in place, for LLVM's own back end. It takes any valid
    /// module, kernels included. After an error, nothing has changed.
    ///
    /// The old calls are erased, with the conversions, extractions and declarations that only served them. Do
    /// not use handles to instructions or to image intrinsics that you took before.
    ///
    /// ```
    /// use amdgcn_lower::inkwell::{context::Context, memory_buffer::MemoryBuffer};
    /// use amdgcn_lower::{Compiler, Target};
    ///
    /// let ir = b"
    ///     define amdgpu_ps <4 x float> @base_level(<8 x i32> inreg %image, i32 %x) {
    ///       %texel = call <4 x float> @llvm.amdgcn.image.load.mip.1d(i32 15, i32 %x, i32 0, <8 x i32> %image, i32 0, i32 0)
    ///       ret <4 x float> %texel
    ///     }\0";
    /// let context = Context::create();
    /// let module = context.create_module_from_ir(MemoryBuffer::create_from_memory_range_copy(ir, "")).unwrap();
    ///
    /// let rewritten = Compiler::default().rewrite_module(&module, &Target::new("gfx1100")?)?;
    /// assert!(module.to_string().contains("@llvm.amdgcn.image.load.1d"));
    /// assert!(rewritten.report.to_string().contains("drop-mip"));
    /// # Ok::<(), amdgcn_lower::Error>(())
    /// ```
    pub fn rewrite_module(&mut self, module: &Module<'_>, target: &Target) -> Result<Rewritten, Error> {
        let (report, warnings) = llvm::rewrite(module, &target.request, &self.options)?;
        Ok(Rewritten { report: Report(report), warnings })
    }
}
