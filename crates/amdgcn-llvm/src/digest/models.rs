//! Writes a function body that holds the models of some forms.
//!
//! A model has `poison` in each hole for a value, which takes whatever type the hole has. The blocks that it
//! needs have names that start with `$`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::form::{Form, Role};

/// A form that LLVM has not read yet.
pub(super) struct Novelty<'c> {
    pub model: u32,
    pub text: &'c [u8],
    pub form: &'c Form,
}

pub(super) struct BodyWriter<'d> {
    pub text: &'d mut Vec<u8>,
    /// Gains the model that each instruction is; `None` for those that only join the blocks.
    pub written: &'d mut Vec<Option<u32>>,
    /// Above the number of every parameter, value and block so far.
    pub free_number: u32,
}

impl BodyWriter<'_> {
    pub fn write(mut self, novelties: &[Novelty<'_>]) -> io::Result<()> {
        let mut phis = BTreeMap::<_, Vec<_>>::new();
        for novelty in novelties {
            match novelty.form.role {
                Role::Phi => phis.entry(block_count(novelty.form)).or_default().push(novelty),
                _ => self.add_model(novelty)?,
            }
        }
        self.add_filler(format_args!("unreachable"))?;
        // The verifier wants a predecessor for each input of a phi.
        for (inputs, phis) in phis {
            for input in 0..inputs {
                self.add_filler(format_args!("${inputs}.{input}: br label %${inputs}.phis"))?;
            }
            write!(self.text, "\n${inputs}.phis:")?;
            phis.into_iter().try_for_each(|phi| self.add_model(phi))?;
            self.add_filler(format_args!("unreachable"))?;
        }
        self.add_filler(format_args!("$end: unreachable\n}}\n"))
    }

    fn add_filler(&mut self, instruction: std::fmt::Arguments<'_>) -> io::Result<()> {
        self.written.push(None);
        write!(self.text, "\n{instruction}")
    }

    fn add_model(&mut self, &Novelty { model, text, form }: &Novelty<'_>) -> io::Result<()> {
        self.written.push(Some(model));
        let out = &mut *self.text;
        out.push(b'\n');
        // The block that the model starts may take a number too.
        self.free_number += 2;
        if form.has_result {
            write!(out, "%{}", self.free_number - 1)?;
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
