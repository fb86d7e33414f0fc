//! Reads the machine IR and machine code back. Values keep their numbers.

use amdgcn_ir::text::{Cursor, Lines, SyntaxError, notation};
use amdgcn_isa::{self as isa, Opcode, Target};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::registers;
use crate::info::FunctionInfo;
use crate::machine::{self, Program};
use crate::mir::{Block, Function, Inst, Op, Operand, Phi, RegFile, Test, Value, Values};

type Result<T = ()> = std::result::Result<T, SyntaxError>;

/// Finds the target of a function, or says why there is none.
type FindTarget<'a> = &'a dyn Fn(&FunctionInfo) -> std::result::Result<Target, String>;

/// Reads a function, from just after the word `machine_function`.
pub fn parse_function(
    mut first: Cursor<'_>,
    lines: &mut Lines<'_>,
    target: FindTarget<'_>,
) -> Result<(Function, Target)> {
    let (mut function, target) = parse_heading(&mut first, target, |it: &mut Function| &mut it.info)?;
    (function.blocks, function.values) = parse_body(first, lines, target)?;
    Ok((function, target))
}

/// Reads machine code, from just after the word `program`.
pub fn parse_program(
    mut first: Cursor<'_>,
    lines: &mut Lines<'_>,
    target: FindTarget<'_>,
) -> Result<(Program, Target)> {
    let (mut program, target) = parse_heading(&mut first, target, |it: &mut Program| &mut it.info)?;
    for block in parse_body(first, lines, target)?.0 {
        let insts = block.insts.iter().map(physical).collect::<Option<_>>().filter(|_| block.phis.is_empty());
        let cause = "a program has only machine instructions on physical registers";
        program.blocks.push(machine::Block { insts: insts.ok_or_else(|| first.error(cause))? });
    }
    Ok((program, target))
}

/// Reads the name and the fields that differ from their defaults, and finds the target.
fn parse_heading<T: Default + Serialize + DeserializeOwned>(
    first: &mut Cursor<'_>,
    target: FindTarget<'_>,
    info: fn(&mut T) -> &mut FunctionInfo,
) -> Result<(T, Target)> {
    let mut plain = T::default();
    info(&mut plain).name = first.string()?;
    let mut heading = notation::read_changes(first, &plain)?;
    let target = target(info(&mut heading)).map_err(|cause| first.error(cause))?;
    Ok((heading, target))
}

fn physical(inst: &Inst) -> Option<isa::Inst> {
    let fixed = |operand: &Operand| if let Operand::Fixed(fixed) = *operand { Some(fixed) } else { None };
    Some(isa::Inst {
        op: inst.opcode()?,
        defs: inst.defs.iter().map(|def| fixed(def)?.reg()).collect::<Option<_>>()?,
        srcs: inst.srcs.iter().map(fixed).collect::<Option<_>>()?,
        mods: inst.mods,
    })
}

fn parse_body(mut first: Cursor<'_>, lines: &mut Lines<'_>, target: Target) -> Result<(Vec<Block>, Values)> {
    first.expect("{")?;
    first.finish()?;
    let opcodes = Opcode::all().map(|opcode| (opcode.unique_name(target), opcode)).collect();
    let mut parser = Parser {
        values: Values::default(),
        constants: FxHashMap::default(),
        tuples: FxHashMap::default(),
        opcodes,
        blocks_named: 1,
    };
    let mut blocks = Vec::new();
    while let Some(mut line) = lines.next_in_body()? {
        if line.eat(&format!("bb{}:", blocks.len())) {
            blocks.push(Block::default());
        } else if let Some(block) = blocks.last_mut().filter(|_| { line }.block().is_err()) {
            parser.line(&mut line, block)?;
        } else {
            return Err(line.error(format_args!("expected `bb{}:`", blocks.len())));
        }
        line.finish()?;
    }
    if parser.blocks_named > blocks.len() {
        return Err(first.error(format_args!("bb{} is not defined", parser.blocks_named - 1)));
    }
    Ok((blocks, parser.values))
}

struct Parser {
    values: Values,
    /// Equal constants and equal tuples are stored once, as selection leaves them.
    constants: FxHashMap<(RegFile, u32), Value>,
    tuples: FxHashMap<Vec<Value>, Operand>,
    opcodes: FxHashMap<String, Opcode>,
    /// One more than the highest number of a block that the text names.
    blocks_named: usize,
}

impl Parser {
    fn line(&mut self, line: &mut Cursor<'_>, block: &mut Block) -> Result {
        let defs = self.defs(line)?;
        let is_lane_mask = line.eat("lane_mask_phi");
        if is_lane_mask || line.eat("phi") {
            let &[def] = &defs[..] else { return Err(line.error("a phi has one result")) };
            let incoming = line
                .list(|line| Ok((self.block(line)?, line.expect(":").and_then(|()| self.operand(line))?)))?;
            block.phis.push(Phi { def, is_lane_mask, incoming: incoming.into() });
            return Ok(());
        }
        let op = self.op(line)?;
        let has_srcs = !(line.is_at_end() || line.is_at("(") || line.is_at("->"));
        let srcs = if has_srcs { line.list(|line| self.operand(line))? } else { Vec::new() };
        let inst = notation::read_changes(line, &Inst::new(op, &[], &[]))?;
        block.insts.push(Inst { op, defs: defs.into(), srcs: srcs.into(), ..inst });
        if line.eat("->") {
            block.succs = line.list(|line| self.block(line))?.into();
        }
        Ok(())
    }

    /// The results and their `=`, if the line has any.
    fn defs(&mut self, line: &mut Cursor<'_>) -> Result<Vec<Operand>> {
        let has_defs = line.is_at("%")
            || line.is_at("[")
            || line.is_at("off")
            || registers::physical(&mut { *line }).is_some();
        if !has_defs {
            return Ok(Vec::new());
        }
        let defs = line.list(|line| self.operand(line))?;
        line.expect("=").map(|()| defs)
    }

    fn op(&self, line: &mut Cursor<'_>) -> Result<Op> {
        if line.eat("branch_if") {
            self.opcode(line).map(|opcode| Op::Branch(Test::Scalar(opcode)))
        } else if line.eat("branch_as") {
            self.opcode(line).map(|opcode| Op::Branch(Test::Flag(opcode)))
        } else {
            let mut ahead = *line;
            match self.opcode(&mut ahead) {
                Ok(opcode) => {
                    *line = ahead;
                    Ok(Op::Machine(opcode))
                }
                Err(_) => notation::read(line),
            }
        }
    }

    fn opcode(&self, line: &mut Cursor<'_>) -> Result<Opcode> {
        let (start, name) = (*line, line.word());
        self.opcodes.get(name).copied().ok_or_else(|| start.error(format_args!("`{name}` is no instruction")))
    }

    fn block(&mut self, line: &mut Cursor<'_>) -> Result<u32> {
        line.block().inspect(|&block| self.blocks_named = self.blocks_named.max(block as usize + 1))
    }

    fn operand(&mut self, line: &mut Cursor<'_>) -> Result<Operand> {
        let start = *line;
        if line.eat("[") {
            let members = line.list_until("]", |line| self.value(line))?;
            if members.len() > u8::MAX.into() {
                return Err(start.error("a tuple has at most 255 values"));
            }
            Ok(*self.tuples.entry(members).or_insert_with_key(|members| self.values.operand(members)))
        } else if line.is_at("%") {
            self.value(line).map(Operand::Value)
        } else if let Some(range) = registers::physical(line) {
            Ok(range.into())
        } else if let Ok(block) = self.block(line) {
            Ok(Operand::Fixed(isa::Operand::Label(block)))
        } else if let Some(bits) = line.integer() {
            Ok(Operand::constant(bits as u32))
        } else {
            notation::read(line).map(Operand::Fixed)
        }
    }

    fn value(&mut self, line: &mut Cursor<'_>) -> Result<Value> {
        if let Some((file, _)) =
            registers::FILES.into_iter().find(|(_, prefix)| line.eat(&format!("{prefix}=")))
        {
            let bits = line.integer().ok_or_else(|| line.error("expected a number"))?;
            let key = (file, bits as u32);
            return Ok(*self.constants.entry(key).or_insert_with(|| self.values.constant(file, key.1)));
        }
        let value =
            registers::value(line).ok_or_else(|| line.error("expected a virtual register, such as `%v1`"))?;
        self.values.declare(value);
        Ok(value)
    }
}
