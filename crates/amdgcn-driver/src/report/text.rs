//! The report as text.

use std::fmt::{self, Formatter};

use amdgcn_image::rewrite::Saving;

use super::texture::TextureReport;
use super::{CallReport, CodeReport, FunctionReport, InstReport, Report, RewriteReport, Shape};

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.file.iter().try_for_each(|file| writeln!(f, "==> {} <==", file.escape_debug()))?;
        for (index, function) in self.functions.iter().enumerate() {
            writeln!(
                f,
                "{}{}: {}",
                if index > 0 { "\n" } else { "" },
                function.name.escape_debug(),
                function.summary()
            )?;
            function.textures.iter().try_for_each(|texture| write_texture(f, texture))?;
            function.calls.iter().enumerate().try_for_each(|(index, call)| write_call(f, index, call))?;
        }
        Ok(())
    }
}

impl FunctionReport {
    /// The target, and what the code needs of it.
    pub(super) fn summary(&self) -> String {
        let mut text = format!("{}, wave{}", self.chip, self.wave_size);
        if let Some(CodeReport { bytes, sgprs, vgprs, waves_per_simd, scratch_bytes, lds_bytes }) = self.code
        {
            text += &format!(", {bytes} bytes, {sgprs} SGPRs, {vgprs} VGPRs, {waves_per_simd} waves a SIMD");
            let memory =
                [(scratch_bytes, "scratch"), (lds_bytes, "LDS")].into_iter().filter(|(bytes, _)| *bytes > 0);
            text.extend(memory.map(|(bytes, kind)| format!(", {bytes} bytes of {kind}")));
        }
        text.extend(self.refusal.iter().map(|refusal| format!("; not compiled: {}", refusal.escape_debug())));
        text + if self.calls.is_empty() { "; no image calls" } else { "" }
    }
}

impl CallReport {
    pub(super) fn title(&self, index: usize) -> String {
        format!("call {index}, {}: {}", place(self.location, self.line), self.intrinsic)
    }
}

fn place(location: u32, line: Option<u32>) -> String {
    line.map_or_else(|| format!("location {location}"), |line| format!("line {line}"))
}

fn write_texture(f: &mut Formatter<'_>, texture: &TextureReport) -> fmt::Result {
    writeln!(f, "\n  {}: {}", place(texture.location, texture.line), texture.operation)?;
    for fix_up in &texture.fix_ups {
        row(f, "fix-up", format_args!("{}: {}", fix_up.name, fix_up.reason))?;
    }
    texture.calls.iter().try_for_each(|call| row(f, "becomes", format_args!("call {call}")))
}

fn write_call(f: &mut Formatter<'_>, index: usize, call: &CallReport) -> fmt::Result {
    writeln!(f, "\n  {}", call.title(index))?;
    if call.instructions.is_empty() || call.rewrites.iter().any(|rewrite| rewrite.made) {
        row(f, "written", &call.shape)?;
    }
    for rewrite in &call.rewrites {
        row(f, if rewrite.made { "rewrite" } else { "missed" }, rewrite)?;
    }
    if call.instructions.is_empty() {
        row(f, "becomes", "no instruction")?;
    }
    call.instructions.iter().try_for_each(|inst| write_inst(f, inst))
}

fn write_inst(f: &mut Formatter<'_>, inst: &InstReport) -> fmt::Result {
    row(f, "becomes", &inst.shape)?;
    row(f, "variant", &inst.variant)?;
    inst.reasons.iter().try_for_each(|reason| row(f, "because", reason))?;
    inst.assembly.iter().try_for_each(|assembly| row(f, "code", assembly))
}

fn row(f: &mut Formatter<'_>, label: &str, text: impl fmt::Display) -> fmt::Result {
    writeln!(f, "    {label:9}{text}")
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (address, data) = (self.address.join(" "), self.data.join(" "));
        write!(
            f,
            "{} {}, dmask {:#x}, address [{address}], data [{data}]",
            self.base_opcode, self.dim, self.dmask
        )
    }
}

impl fmt::Display for RewriteReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.with_call.iter().try_for_each(|call| write!(f, " with call {call}"))?;
        write!(f, ": {}", self.reason)?;
        let saving = Saving { address: self.address_dwords_saved, data: self.data_dwords_saved };
        if saving != Saving::default() { write!(f, "; {saving}") } else { Ok(()) }
    }
}
