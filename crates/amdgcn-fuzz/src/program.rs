//! A function of LLVM IR as text, with just enough structure to build it and to shrink it.

use std::fmt;

/// A type, as LLVM spells it.
pub type Ty = &'static str;

pub const VOID: Ty = "void";

#[derive(Clone, Debug)]
pub struct Program {
    /// The triple, and the variables that the function may name.
    pub triple: &'static str,
    pub globals: Vec<(&'static str, String)>,
    /// The functions that it may call, each before those that it calls in turn.
    pub callables: &'static [(&'static str, &'static str)],
    pub convention: &'static str,
    pub result: String,
    pub params: Vec<Param>,
    pub attributes: Vec<String>,
    /// The first is the entry.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub ty: Ty,
    pub inreg: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub label: usize,
    pub phis: Vec<Phi>,
    pub insts: Vec<Inst>,
    pub exit: Exit,
}

#[derive(Clone, Debug)]
pub struct Phi {
    pub name: String,
    pub ty: Ty,
    /// A value for each predecessor's label.
    pub incoming: Vec<(usize, String)>,
}

#[derive(Clone, Debug)]
pub struct Inst {
    /// Empty if there is no result.
    pub name: String,
    pub ty: String,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub enum Exit {
    /// Its text.
    End(String),
    Jump(usize),
    Branch(String, [usize; 2]),
    /// An `i32`, the default, and the labels for 0, 1, 2 and so on. All differ.
    Switch(String, Vec<usize>),
    #[default]
    Missing,
}

impl Exit {
    pub fn targets(&self) -> &[usize] {
        match self {
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) => targets,
            Self::Switch(_, targets) => targets,
            Self::End(_) | Self::Missing => &[],
        }
    }
}

impl Program {
    /// All text in which values are used.
    pub fn uses(&mut self) -> impl Iterator<Item = &mut String> {
        self.blocks.iter_mut().flat_map(|Block { phis, insts, exit, .. }| {
            let last = match exit {
                Exit::End(text) | Exit::Branch(text, _) | Exit::Switch(text, _) => Some(text),
                Exit::Jump(_) | Exit::Missing => None,
            };
            let incoming = phis.iter_mut().flat_map(|phi| &mut phi.incoming).map(|(_, value)| value);
            incoming.chain(insts.iter_mut().map(|inst| &mut inst.text)).chain(last)
        })
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "target triple = \"{}\"\n", self.triple)?;
        let insts = self.blocks.iter().flat_map(|block| &block.insts);
        let is_named = |name: &str| insts.clone().any(|inst| inst.text.contains(name));
        for (name, definition) in self.globals.iter().filter(|(name, _)| is_named(name)) {
            writeln!(f, "{name} = {definition}\n")?;
        }
        let mut called = String::new();
        for (name, definition) in self.callables {
            if is_named(name) || called.contains(name) {
                called += &format!("{definition}\n\n");
            }
        }
        f.write_str(&called)?;
        let param = |it: &Param| format!("{}{} {}", it.ty, if it.inreg { " inreg" } else { "" }, it.name);
        let params: Vec<String> = self.params.iter().map(param).collect();
        writeln!(
            f,
            "define {} {} @main({}) {} {{",
            self.convention,
            self.result,
            params.join(", "),
            self.attributes.join(" ")
        )?;
        self.blocks.iter().try_for_each(|block| write!(f, "{block}"))?;
        writeln!(f, "}}")?;
        let is_named = |(name, _): &(&str, &str)| insts.clone().any(|inst| inst.text.ends_with(name));
        let metadata = [("!0", "!{}"), ("!1", "!{float 2.5}")].into_iter().filter(is_named);
        metadata.into_iter().try_for_each(|(name, node)| writeln!(f, "\n{name} = {node}"))
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "b{}:", self.label)?;
        for Phi { name, ty, incoming } in &self.phis {
            let incoming: Vec<String> =
                incoming.iter().map(|(from, value)| format!("[ {value}, %b{from} ]")).collect();
            writeln!(f, "  {name} = phi {ty} {}", incoming.join(", "))?;
        }
        for Inst { name, text, .. } in &self.insts {
            writeln!(f, "  {name}{}{text}", if name.is_empty() { "" } else { " = " })?;
        }
        match &self.exit {
            Exit::End(text) => writeln!(f, "  {text}"),
            Exit::Jump(target) => writeln!(f, "  br label %b{target}"),
            Exit::Branch(condition, [yes, no]) => {
                writeln!(f, "  br i1 {condition}, label %b{yes}, label %b{no}")
            }
            Exit::Switch(value, targets) => {
                write!(f, "  switch i32 {value}, label %b{} [", targets[0])?;
                (0..)
                    .zip(&targets[1..])
                    .try_for_each(|(case, target)| write!(f, " i32 {case}, label %b{target}"))?;
                writeln!(f, " ]")
            }
            Exit::Missing => writeln!(f, "  unreachable"),
        }
    }
}
