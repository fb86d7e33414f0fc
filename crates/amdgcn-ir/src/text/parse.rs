//! Reads the shader IR back. Values keep their numbers, so that a pass's output can be set beside its input.

use super::cursor::{Cursor, Lines, SyntaxError};
use super::notation;
use super::print::{BARE_FAMILIES, plain_function, plain_param};
use crate::function::ValueData;
use crate::{Block, Flags, Function, Inst, Location, Module, Op, Terminator, Type, Value, ValueDef, Values};

type Result<T = ()> = std::result::Result<T, SyntaxError>;

/// Passes leave gaps between the numbers, but a number far beyond the text's length would only fill memory.
const SPARE_NUMBERS: usize = 1 << 22;

/// Reads a module. Its functions are well formed, but [`verify`](crate::verify) has not seen them.
pub fn parse_module(text: &str) -> Result<Module> {
    let mut functions = Vec::new();
    let module = parse_module_with(text, |mut line, lines| {
        line.expect("function")?;
        functions.push(parse_function(line, lines, text.len() + SPARE_NUMBERS)?);
        Ok(())
    })?;
    Ok(Module { functions, ..module })
}

/// Reads a module's own lines, and hands the first line of anything else to `function`.
pub fn parse_module_with<'t>(
    text: &'t str,
    mut function: impl FnMut(Cursor<'t>, &mut Lines<'t>) -> Result,
) -> Result<Module> {
    let (mut lines, mut module) = (Lines::new(text), Module::default());
    while let Some(mut line) = lines.next() {
        if line.eat("module") {
            let Module { globals, callees, .. } = module;
            module = Module { globals, callees, ..notation::read_changes(&mut line, &Module::default())? };
        } else if line.eat("callable") {
            line.expect(&module.callees.len().to_string())?;
            line.expect("function")?;
            module.callees.push(parse_function(line, &mut lines, text.len() + SPARE_NUMBERS)?);
            continue;
        } else if line.eat("global") {
            line.expect(&format!("@{}", module.globals.len()))?;
            module.globals.push(notation::read(&mut line)?);
        } else {
            function(line, &mut lines)?;
            continue;
        }
        line.finish()?;
    }
    Ok(module)
}

/// An operand, before all the values are known.
#[derive(Clone, Copy)]
enum Use<'t> {
    Named(Value, Cursor<'t>),
    Constant(Type, Option<u64>),
}

type PhiInputs<'t> = Vec<(Block, Use<'t>)>;

/// What is read of a block and can only be connected at the end.
#[derive(Default)]
struct Pending<'t> {
    preds: Option<(Vec<Block>, Cursor<'t>)>,
    phis: Vec<(Inst, PhiInputs<'t>, Cursor<'t>)>,
    insts: Vec<(Inst, Vec<Use<'t>>)>,
    end: Option<(Terminator, Vec<Use<'t>>, Cursor<'t>)>,
}

struct Parser<'t> {
    function: Function,
    blocks: Vec<Pending<'t>>,
    most_values: usize,
}

fn parse_function<'t>(mut first: Cursor<'t>, lines: &mut Lines<'t>, most_values: usize) -> Result<Function> {
    let name = first.string()?;
    let mut function = notation::read_changes(&mut first, &plain_function())?;
    function.name = name;
    first.expect("{")?;
    first.finish()?;
    let mut parser = Parser { function, blocks: Vec::new(), most_values };
    while let Some(mut line) = lines.next_in_body()? {
        parser.line(&mut line)?;
        line.finish()?;
    }
    parser.connect(first)
}

impl<'t> Parser<'t> {
    fn line(&mut self, line: &mut Cursor<'t>) -> Result {
        let start = *line;
        if line.eat("param") {
            let values = self.defs(line, ValueDef::Param(self.function.params.len() as u32))?;
            let mut param = notation::read_changes(line, &plain_param())?;
            param.values = values.collect();
            self.function.params.push(param);
        } else if let Some(number) = line.numbered::<usize>("bb") {
            if number != self.blocks.len() {
                return Err(start.error(format_args!("expected `bb{}`", self.blocks.len())));
            }
            line.expect(":")?;
            let preds = if line.eat("preds") { Some((line.list(block)?, start)) } else { None };
            self.blocks.push(Pending { preds, ..Pending::default() });
            self.function.blocks.grow(self.blocks.len(), Default::default());
        } else {
            let open = self.blocks.pop().filter(|block| block.end.is_none());
            let mut pending = open.ok_or_else(|| start.error("expected a block's label"))?;
            match terminator(line)? {
                Some((terminator, uses)) => pending.end = Some((terminator, uses, start)),
                None => self.inst(line, Block::new(self.blocks.len()), &mut pending)?,
            }
            self.blocks.push(pending);
        }
        Ok(())
    }

    fn inst(&mut self, line: &mut Cursor<'t>, within: Block, pending: &mut Pending<'t>) -> Result {
        let (start, inst) = (*line, Inst::new(self.function.inst_count()));
        let mut results = Values::default();
        if line.is_at("%") {
            results = self.defs(line, ValueDef::Inst(inst))?;
            line.expect("=")?;
        }
        let op = notation::read_in(&BARE_FAMILIES, line)?;
        let flags = std::iter::from_fn(|| flag(line)).collect();
        if op == Op::Phi {
            let inputs =
                line.list(|line| Ok((block(line)?, line.expect(":").and_then(|()| operand(line))?)))?;
            // A phi owns a power of two of entries of the pool.
            let room = vec![Value::new(0); inputs.len().next_power_of_two()];
            self.function.create_inst(op, &room, &[], flags, Location::default());
            self.function.insts[inst].operand_count = inputs.len() as u32;
            self.function.insts[inst].block = within;
            self.function.blocks[within].phis.push(inst);
            pending.phis.push((inst, inputs, start));
        } else {
            let uses = operands(line)?;
            let location = Location(line.numbered("!").unwrap_or(inst.index() as u32));
            self.function.create_inst(op, &vec![Value::new(0); uses.len()], &[], flags, location);
            self.function.append(within, inst);
            pending.insts.push((inst, uses));
        }
        self.function.insts[inst].results = results;
        Ok(())
    }

    /// Defines a run of values, such as `%3: f32, %4: f32`.
    fn defs(&mut self, line: &mut Cursor<'t>, def: ValueDef) -> Result<Values> {
        let start = *line;
        let defs = line.list(|line| {
            let number: usize =
                line.numbered("%").ok_or_else(|| line.error("expected a value, such as `%1`"))?;
            line.expect(":")?;
            Ok((number, value_type(line)?))
        })?;
        let first = defs[0].0;
        if first > self.most_values || !defs.iter().map(|&(number, _)| number).eq(first..first + defs.len()) {
            return Err(start.error("the values need consecutive numbers, and not huge ones"));
        }
        let values = &mut self.function.values;
        values.grow(values.len().max(first + defs.len()), ValueData { ty: Type::I32, def: ValueDef::Undef });
        for &(number, ty) in &defs {
            if std::mem::replace(&mut values[Value::new(number)], ValueData { ty, def }).def
                != ValueDef::Undef
            {
                return Err(start.error(format_args!("%{number} is defined twice")));
            }
        }
        Ok(Values::new(first, defs.len()))
    }

    fn connect(self, first: Cursor<'t>) -> Result<Function> {
        let Self { mut function, blocks, .. } = self;
        let named = function.value_count();
        let resolve = |function: &mut Function, operand: Use<'_>| match operand {
            Use::Named(value, _) if value.index() < named && !function.is_undef(value) => Ok(value),
            Use::Named(value, at) => Err(at.error(format_args!("{value} is not defined"))),
            Use::Constant(ty, Some(bits)) => Ok(function.constant(ty, bits)),
            Use::Constant(ty, None) => Ok(function.undef(ty)),
        };
        if blocks.is_empty() {
            return Err(first.error("the function has no block"));
        }
        for (block, pending) in function.blocks().zip(&blocks) {
            let unended = || first.error(format_args!("{block} has no terminator"));
            let (mut terminator, uses, at) = pending.end.clone().ok_or_else(unended)?;
            for (slot, operand) in terminator.operands_mut().iter_mut().zip(uses) {
                *slot = resolve(&mut function, operand)?;
            }
            for &target in terminator.successors() {
                if target.index() >= blocks.len() {
                    return Err(at.error(format_args!("{target} is not defined")));
                }
                function.blocks[target].preds.push(block);
            }
            function.blocks[block].terminator = terminator;
        }
        for (block, pending) in function.blocks().zip(blocks) {
            if let Some((preds, at)) = pending.preds {
                let mut sorted = preds.clone();
                sorted.sort_unstable();
                if sorted != function.preds(block) {
                    return Err(at.error("these are not the block's predecessors"));
                }
                function.blocks[block].preds = preds.into();
            }
            for (phi, inputs, at) in pending.phis {
                if !inputs.iter().map(|(pred, _)| pred).eq(function.preds(block)) {
                    return Err(at.error("a phi needs an input for each predecessor, in their order"));
                }
                for (index, (_, operand)) in inputs.into_iter().enumerate() {
                    function.operands_mut(phi)[index] = resolve(&mut function, operand)?;
                }
            }
            for (inst, uses) in pending.insts {
                for (index, operand) in uses.into_iter().enumerate() {
                    function.operands_mut(inst)[index] = resolve(&mut function, operand)?;
                }
            }
        }
        Ok(function)
    }
}

fn block(line: &mut Cursor<'_>) -> Result<Block> {
    line.block().map(|number| Block::new(number as usize))
}

fn flag(line: &mut Cursor<'_>) -> Option<Flags> {
    let mut ahead = *line;
    let flag = Flags::from_name(&ahead.word().to_uppercase())?;
    *line = ahead;
    Some(flag)
}

fn value_type(line: &mut Cursor<'_>) -> Result<Type> {
    notation::read(line)
}

/// The terminator, with a stand-in for each of its operands.
fn terminator<'t>(line: &mut Cursor<'t>) -> Result<Option<(Terminator, Vec<Use<'t>>)>> {
    Ok(if line.eat("jump") {
        Some((Terminator::Jump(block(line)?), Vec::new()))
    } else if line.eat("branch") {
        let condition = operand(line)?;
        let mut target = || line.expect(",").and_then(|()| block(line));
        Some((
            Terminator::Branch { condition: Value::new(0), targets: [target()?, target()?] },
            vec![condition],
        ))
    } else if line.eat("return") {
        let uses = operands(line)?;
        Some((Terminator::Return(vec![Value::new(0); uses.len()]), uses))
    } else {
        line.eat("unreachable").then(|| (Terminator::Unreachable, Vec::new()))
    })
}

fn operands<'t>(line: &mut Cursor<'t>) -> Result<Vec<Use<'t>>> {
    if line.is_at_end() || line.is_at("!") { Ok(Vec::new()) } else { line.list(operand) }
}

fn operand<'t>(line: &mut Cursor<'t>) -> Result<Use<'t>> {
    let start = *line;
    if let Some(number) = line.numbered::<u32>("%") {
        return Ok(Use::Named(Value::new(number as usize), start));
    }
    let (ty, bits) = match line.integer() {
        Some(number) => (Type::I32, Some(number as u64)),
        None => match line.literal() {
            "undef" => (Type::I32, None),
            literal if let Ok(truth) = literal.parse::<bool>() => {
                return Ok(Use::Constant(Type::I1, Some(truth.into())));
            }
            literal if let Ok(float) = literal.parse::<f32>() => {
                return Ok(Use::Constant(Type::F32, Some(float.to_bits().into())));
            }
            _ => return Err(start.error("expected a value or a constant")),
        },
    };
    Ok(Use::Constant(if line.eat(":") { value_type(line)? } else { ty }, bits))
}
