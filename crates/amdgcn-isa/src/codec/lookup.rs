//! From a number to its opcode: the tables turned round, once for each chip that is decoded.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::refusal::Result;
use crate::{Chip, Format, Opcode, Target};

type Table = BTreeMap<(u8, u16), Opcode>;

fn table(chip: Chip) -> Table {
    let (target, mut table) = (Target::new(chip), Table::new());
    for op in Opcode::all() {
        let format = match op.info().format {
            Format::InterpF16 => Format::Valu,
            format => format,
        };
        let numbers = op.number(target).into_iter().chain(op.returning_number(target));
        table.extend(numbers.map(|number| ((format as u8, number), op)));
    }
    table
}

pub(super) fn opcode(format: Format, number: u32, target: Target) -> Result<Opcode> {
    static TABLES: [OnceLock<Table>; 256] = [const { OnceLock::new() }; 256];
    let table = TABLES[target.chip().index()].get_or_init(|| table(target.chip()));
    table.get(&(format as u8, number as u16)).copied().ok_or("the opcode is unknown")
}
