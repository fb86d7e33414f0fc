//! The distinct forms of a text, and the models that LLVM reads for them.
//!
//! A model has `poison` in each hole for a value, which takes whatever type the hole has. The blocks that it
//! needs have names that start with `$`.

use std::collections::BTreeMap;
use std::io::Write;

use rustc_hash::FxHashMap;

use super::form::{Form, Role};

#[derive(Default)]
pub(super) struct Models {
    indices: FxHashMap<Box<[u8]>, (u32, Role)>,
    pub forms: Vec<Form>,
    /// The form of each instruction of the digest so far; `None` for those that only join its blocks.
    pub written: Vec<Option<u32>>,
    /// The models of the forms that the current function is the first to have, apart from the phis.
    body: Piece,
    /// Those phis, by the number of their inputs.
    phis: BTreeMap<usize, Piece>,
}

/// Instructions, and the form of each.
#[derive(Default)]
struct Piece {
    text: Vec<u8>,
    forms: Vec<Option<u32>>,
}

impl Models {
    pub fn with_capacity(forms: usize) -> Self {
        let mut models = Self::default();
        models.indices.reserve(forms);
        models.forms.reserve(forms);
        models
    }

    /// The position of a form with `names` holes in the list, to which it is added if it is new.
    #[inline]
    pub fn intern(&mut self, text: &[u8], names: usize) -> Option<(u32, Role)> {
        self.indices.get(text).copied().or_else(|| self.add(text, names))
    }

    fn add(&mut self, text: &[u8], names: usize) -> Option<(u32, Role)> {
        let (index, form) = (self.forms.len() as u32, Form::of(text, names)?);
        let role = form.role;
        let piece =
            if role == Role::Phi { self.phis.entry(block_count(&form)).or_default() } else { &mut self.body };
        piece.add_model(index, &form, text).ok()?;
        self.forms.push(form);
        self.indices.insert(text.into(), (index, role));
        Some((index, role))
    }

    /// Writes the body of a function of the digest.
    pub fn end_function(&mut self, digest: &mut Vec<u8>) -> Option<()> {
        let body = &mut self.body;
        body.add_filler(format_args!("unreachable")).ok()?;
        // The verifier wants a predecessor for each input of a phi.
        for (inputs, mut phis) in std::mem::take(&mut self.phis) {
            for input in 0..inputs {
                body.add_filler(format_args!("${inputs}.{input}: br label %${inputs}.phis")).ok()?;
            }
            write!(body.text, "\n${inputs}.phis:").ok()?;
            body.text.append(&mut phis.text);
            body.forms.append(&mut phis.forms);
            body.add_filler(format_args!("unreachable")).ok()?;
        }
        body.add_filler(format_args!("$end: unreachable\n")).ok()?;
        digest.append(&mut body.text);
        self.written.append(&mut body.forms);
        Some(())
    }
}

impl Piece {
    fn add_filler(&mut self, instruction: std::fmt::Arguments<'_>) -> std::io::Result<()> {
        self.forms.push(None);
        write!(self.text, "\n{instruction}")
    }

    fn add_model(&mut self, index: u32, form: &Form, text: &[u8]) -> std::io::Result<()> {
        self.forms.push(Some(index));
        let out = &mut self.text;
        out.push(b'\n');
        if form.has_result {
            write!(out, "%${index}")?;
        }
        let (mut copied, mut input, inputs) = (0, 0, block_count(form));
        for hole in &form.holes {
            out.extend_from_slice(&text[copied..hole.offset as usize]);
            match (hole.operand, form.role) {
                (Some(_), _) => out.extend_from_slice(b" poison"),
                (None, Role::Phi) => {
                    write!(out, "%${inputs}.{input}")?;
                    input += 1;
                }
                (None, _) => out.extend_from_slice(b"%$end"),
            }
            copied = hole.offset as usize + 1;
        }
        out.write_all(&text[copied..])
    }
}

fn block_count(form: &Form) -> usize {
    form.holes.iter().filter(|hole| hole.operand.is_none()).count()
}
