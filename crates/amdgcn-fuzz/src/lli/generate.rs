//! Draws a program from the rows, with its inputs.

use std::fmt::Write;

use fastrand::Rng;

use super::program::{Input, Output, Program};
use super::rows::{Class, Gives, Lanes, ROWS, Row, Second, Tolerance};
use super::types::Scalar::{self, Double, Float, Half, Int};
use super::types::Ty;

const MOST_STATEMENTS: u32 = 5;
/// Well within the registers that a shader has for them, even after one more statement.
const ENOUGH_DWORDS: u32 = 48;
const MOST_UNIFORM_DWORDS: u32 = 12;

const USUAL_INTS: [Scalar; 6] = [Int(8), Int(16), Int(32), Int(32), Int(64), Int(64)];
/// Never in a vector, where the host's back end is the one that fails.
const ODD_INTS: [Scalar; 8] = [Int(3), Int(24), Int(33), Int(48), Int(65), Int(96), Int(128), Int(160)];

fn admits(class: Class, scalar: Scalar) -> bool {
    match (class, scalar) {
        (Class::Any, _)
        | (Class::Bits, Int(_))
        | (Class::Float, Half | Float | Double)
        | (Class::Short, Half | Float) => true,
        (Class::Int, Int(bits)) => bits >= 3,
        (Class::EvenBytes, Int(bits)) => bits % 16 == 0,
        (Class::Stored, _) => scalar.bits().is_multiple_of(8),
        (Class::Atomic, Int(bits)) => matches!(bits, 8 | 16 | 32 | 64),
        _ => false,
    }
}

struct Generator {
    rng: Rng,
    program: Program,
    /// The values that a statement may read.
    pool: Vec<(Ty, String)>,
}

pub fn program(rng: Rng, lanes: usize) -> Program {
    let mut generator = Generator { rng, program: Program::new(lanes), pool: Vec::new() };
    generator.program.slot_is_shared = generator.rng.bool();
    for index in 0..generator.rng.u32(1..=MOST_STATEMENTS) {
        if generator.program.input_dwords().max(generator.program.output_dwords()) < ENOUGH_DWORDS {
            generator.statement(index);
        }
    }
    generator.program
}

impl Generator {
    fn statement(&mut self, index: u32) {
        let (row, t, u) = loop {
            let row = ROWS[self.rng.usize(..ROWS.len())];
            if let Some((t, u)) = (0..16).find_map(|_| self.types(&row)) {
                break (row, t, u);
            }
        };
        let all = Int(t.lanes * t.scalar.bits()).times(1);
        let text = self.expand(row.text, t, u, all);
        let name = format!("s{index}");
        let text = text
            .replace("%r", &format!("%{name}"))
            .replace("%.", &format!("%{name}."))
            .replace('^', &format!("{name}."));
        let lines: Vec<_> = text.split(';').map(str::trim).collect();
        lines.iter().for_each(|line| self.line(line));
        let ty = match row.gives {
            Gives::T => t,
            Gives::U => u,
            Gives::E => t.scalar.times(1),
            Gives::B => t.of(Int(1)),
            Gives::N => t.of(Int(32)),
            Gives::AllBits => all,
            Gives::I64 => Int(64).times(1),
        };
        let value = self.without_payload(ty, format!("%{name}"));
        if row.tolerance == Tolerance::Exact {
            self.pool.push((ty, value.clone()));
        }
        self.program.outputs.push(Output {
            ty,
            value,
            tolerance: row.tolerance,
            statement: lines.join("; "),
        });
    }

    /// Half of the time the first type is that of an earlier value, so that statements form chains.
    fn types(&mut self, row: &Row) -> Option<(Ty, Ty)> {
        let earlier = self.rng.choice(&self.pool).map(|(ty, _)| *ty).filter(|_| self.rng.bool());
        let lanes = [1, 1, 1, 1, 2, 2, 3, 4][self.rng.usize(..8)];
        let t = earlier.unwrap_or_else(|| self.scalar(lanes).times(lanes));
        let u = if row.second == Second::Same { t } else { t.of(self.scalar(t.lanes)) };
        let (from, to) = (t.scalar.bits(), u.scalar.bits());
        let suits_second = match row.second {
            Second::Same => true,
            Second::Of(class) => admits(class, u.scalar),
            Second::Wider(class) => admits(class, u.scalar) && to > from,
            Second::Narrower(class) => admits(class, u.scalar) && to < from,
        };
        let suits_lanes = row.lanes == Lanes::Any || (row.lanes == Lanes::One) == (t.lanes == 1);
        // The host converts floats rightly only from and to integers that its runtime library has.
        let is_too_wide = from.max(to) > 128 && [t, u].iter().any(|ty| ty.scalar.mantissa_bits().is_some());
        (!is_too_wide && admits(row.class, t.scalar) && suits_second && suits_lanes).then_some((t, u))
    }

    fn scalar(&mut self, lanes: u32) -> Scalar {
        match self.rng.u8(..16) {
            0 => Int(1),
            1 | 2 if lanes == 1 => ODD_INTS[self.rng.usize(..ODD_INTS.len())],
            1..=7 => USUAL_INTS[self.rng.usize(..USUAL_INTS.len())],
            _ => [Half, Float, Float, Double][self.rng.usize(..4)],
        }
    }

    fn expand(&mut self, row: &str, t: Ty, u: Ty, all: Ty) -> String {
        let (element, mask, ints) = (t.scalar.times(1), t.of(Int(1)), t.of(Int(32)));
        let mut text = substitute(row, "[[", "]]", |choices| {
            let choices: Vec<_> = choices.split('|').collect();
            choices[self.rng.usize(..choices.len())].into()
        });
        let (truth, int) = (Int(1).times(1), Int(32).times(1));
        let operands = [
            ("$a", t),
            ("$b", t),
            ("$c", t),
            ("$u", u),
            ("$e", element),
            ("$m", mask),
            ("$n", ints),
            ("$p", truth),
            ("$i", int),
            ("$j", int),
        ];
        for (name, ty) in operands {
            if text.contains(name) {
                text = text.replace(name, &self.operand(ty));
            }
        }
        for (name, ty) in
            [("{T}", t), ("{U}", u), ("{E}", element), ("{B}", mask), ("{N}", ints), ("{ALL}", all)]
        {
            text = text.replace(name, &ty.to_string());
        }
        let shuffle: Vec<_> = (0..t.lanes).map(|_| format!("i32 {}", self.rng.u32(..2 * t.lanes))).collect();
        let (top, zeros) = (1 << ((u.scalar.bits() - 1) % 4), "0".repeat((u.scalar.bits() as usize - 1) / 4));
        text = text
            .replace("{W}", &t.scalar.bits().to_string())
            .replace("{L}", &t.lanes.to_string())
            .replace("{MIN}", &u.splat(&format!("u0x{top}{zeros}")))
            .replace("{SHUFFLE}", &format!("<{}>", shuffle.join(", ")));
        text = substitute(&text, "{N:", "}", |constant| ints.splat(constant));
        substitute(&text, "#(", ")", |constant| t.splat(constant))
    }

    fn operand(&mut self, ty: Ty) -> String {
        let earlier: Vec<_> =
            self.pool.iter().filter(|(other, _)| *other == ty).map(|(_, name)| name.clone()).collect();
        match self.rng.u8(..8) {
            0 => ty.draw_constant(&mut self.rng),
            1..=3 if let Some(name) = self.rng.choice(earlier) => name,
            _ => self.input(ty),
        }
    }

    /// A new argument. A uniform one takes the scalar unit's paths through the compiler.
    fn input(&mut self, ty: Ty) -> String {
        let uniform_dwords: u32 =
            self.program.inputs.iter().filter(|input| input.is_uniform).map(|input| input.ty.dwords()).sum();
        let is_uniform = self.rng.u8(..3) == 0 && uniform_dwords + ty.dwords() <= MOST_UNIFORM_DWORDS;
        let mut draw = || -> Vec<u32> {
            let dwords =
                |bits: u128| (0..ty.scalar.dwords()).map(move |index| bits.rotate_right(32 * index) as u32);
            (0..ty.lanes).flat_map(|_| dwords(ty.scalar.draw(&mut self.rng))).collect()
        };
        let lanes = self.program.lanes;
        let values = if is_uniform { vec![draw(); lanes] } else { (0..lanes).map(|_| draw()).collect() };
        let name = format!("%x{}", self.program.inputs.len());
        self.program.inputs.push(Input { ty, name: name.clone(), is_uniform, values });
        self.pool.push((ty, name.clone()));
        name
    }

    /// LLVM leaves the bits of a computed NaN open, so all become one.
    fn without_payload(&mut self, ty: Ty, value: String) -> String {
        if ty.scalar.mantissa_bits().is_none() {
            return value;
        }
        let (mask, nan) = (ty.of(Int(1)), ty.splat("0x7FF8000000000000"));
        self.line(&format!("{value}.is_nan = fcmp uno {ty} {value}, {value}"));
        self.line(&format!("{value}.plain = select {mask} {value}.is_nan, {ty} {nan}, {ty} {value}"));
        value + ".plain"
    }

    fn line(&mut self, line: &str) {
        let _ = writeln!(self.program.body, "{}{line}", if line.ends_with(':') { "" } else { "  " });
    }
}

/// Passes what stands between each `open` and the next `close` through `replace`.
fn substitute(mut text: &str, open: &str, close: &str, mut replace: impl FnMut(&str) -> String) -> String {
    let mut out = String::new();
    while let Some((before, (inner, rest))) =
        text.split_once(open).and_then(|(before, rest)| Some((before, rest.split_once(close)?)))
    {
        out = out + before + &replace(inner);
        text = rest;
    }
    out + text
}
