//! The changes that can be made to one line of LLVM IR.

use super::change::Kind;

/// Words that may be mistaken for each other, in both directions.
const OPERATIONS: [(&str, &str); 12] = [
    ("= fadd ", "= fsub "),
    ("= fadd ", "= fmul "),
    ("= add ", "= sub "),
    ("= add ", "= mul "),
    ("= and ", "= or "),
    ("@llvm.minnum.", "@llvm.maxnum."),
    ("@llvm.smin.", "@llvm.smax."),
    ("@llvm.umin.", "@llvm.umax."),
    ("@llvm.floor.", "@llvm.ceil."),
    ("@llvm.exp2.", "@llvm.log2."),
    ("@llvm.amdgcn.rcp.", "@llvm.amdgcn.rsq."),
    ("@llvm.amdgcn.sin.", "@llvm.amdgcn.cos."),
];
const COMPARISONS: [(&str, &str); 6] = [
    (" eq ", " ne "),
    (" ult ", " uge "),
    (" slt ", " sge "),
    (" olt ", " oge "),
    (" ogt ", " ole "),
    (" oeq ", " une "),
];
/// The instructions whose last operand is a number, if it is a constant.
const WITH_CONSTANT: [&str; 12] =
    ["fadd", "fsub", "fmul", "fcmp", "add", "sub", "mul", "and", "or", "shl", "lshr", "icmp"];

/// What a line may become. Some of these are no valid IR.
pub fn changes(line: &str) -> Vec<(Kind, String)> {
    let Some((_, inst)) = line.split_once(" = ").filter(|_| line.starts_with(' ')) else { return Vec::new() };
    let swapped = |kind, pairs: &'static [(&str, &str)]| {
        let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        both_ways
            .filter(|(old, _)| line.contains(old))
            .map(move |(old, new)| (kind, line.replacen(old, new, 1)))
    };
    let mut changes: Vec<_> =
        swapped(Kind::Operation, &OPERATIONS).chain(swapped(Kind::Comparison, &COMPARISONS)).collect();
    if inst.split(' ').next().is_some_and(|opcode| WITH_CONSTANT.contains(&opcode))
        && let Some((start, last)) = line.rsplit_once(' ')
    {
        changes.extend(wrong(last).map(|constant| (Kind::Constant, format!("{start} {constant}"))));
    }
    changes
}

/// An integer that is one larger; a float that is twice as large, or 1 for 0.
fn wrong(constant: &str) -> Option<String> {
    if let Ok(integer) = constant.parse::<i64>() {
        return Some(integer.wrapping_add(1).to_string());
    }
    let hexadecimal = constant.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    let float = hexadecimal.map(f64::from_bits).or_else(|| constant.parse().ok())?;
    Some(format!("0x{:016X}", if float == 0.0 { 1.0 } else { 2.0 * float }.to_bits()))
}
