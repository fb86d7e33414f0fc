//! The line of each function and instruction. LLVM keeps none, so the text is scanned when one is needed.

use amdgcn_ir::Location;
use rustc_hash::FxHashMap;

use super::tokens::{Token, Tokens};

/// The lines of every function that a text defines.
#[derive(Debug, Default)]
pub(super) struct Lines {
    pub functions: FxHashMap<String, FunctionLines>,
}

#[derive(Debug, Default)]
pub(super) struct FunctionLines {
    define: u32,
    pub instructions: Vec<u32>,
    end: u32,
}

impl Lines {
    pub fn new(text: &[u8]) -> Self {
        let mut functions = FxHashMap::default();
        let mut tokens = Tokens::new(text);
        while let Some(define) = tokens.find(|token| token.text == b"define") {
            let Some(name) = tokens.find_map(|token| token.text.strip_prefix(b"@")) else { break };
            functions.insert(unescape(name), scan_body(define.line, &mut tokens));
        }
        Self { functions }
    }

    pub fn line(&self, function: &str, location: Option<Location>) -> Option<u32> {
        let lines = self.functions.get(function)?;
        let instruction = location.and_then(|location| lines.instructions.get(location.0 as usize));
        Some(instruction.copied().unwrap_or(lines.define))
    }

    /// The function whose definition includes `line`.
    pub fn function_at(&self, line: u32) -> Option<&str> {
        let around = self.functions.iter().filter(|(_, lines)| (lines.define..=lines.end).contains(&line));
        around.map(|(name, _)| name.as_str()).min()
    }
}

/// Reads from a function's parameters to its closing brace.
fn scan_body(define: u32, tokens: &mut Tokens<'_>) -> FunctionLines {
    let mut lines = FunctionLines { define, instructions: Vec::new(), end: u32::MAX };
    let (mut depth, mut in_body) = (0, false);
    let mut previous: &[u8] = b"";
    while let Some(token) = tokens.next() {
        in_body |= depth == 0 && token.text == b"{";
        depth += token.nesting();
        if in_body && depth <= 0 {
            lines.end = token.line;
            break;
        }
        // The operation of an `atomicrmw` is spelt like an instruction.
        let is_operation = matches!(previous, b"atomicrmw" | b"volatile");
        if in_body && depth == 1 && !is_operation && starts_instruction(token, tokens.clone()) {
            lines.instructions.push(token.line);
        }
        previous = token.text;
    }
    lines
}

fn starts_instruction(token: Token<'_>, mut following: Tokens<'_>) -> bool {
    const OPCODES: &str = "call fmul fadd extractelement bitcast phi fsub select br store icmp fcmp load add \
        getelementptr and or xor shl lshr ashr sub mul insertelement shufflevector extractvalue insertvalue ret \
        fneg fdiv frem udiv sdiv urem srem trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint \
        ptrtoaddr inttoptr addrspacecast alloca switch unreachable freeze fence cmpxchg atomicrmw indirectbr \
        invoke callbr va_arg resume landingpad cleanupret catchret catchpad cleanuppad catchswitch";
    if !token.text[0].is_ascii_lowercase()
        || !OPCODES.split(' ').any(|opcode| opcode.as_bytes() == token.text)
    {
        return false;
    }
    if token.text == b"call" {
        // The parser turns calls of the old debug intrinsics into records, which are no instructions.
        let mut next = following.clone().map(|token| token.text);
        if next.next() == Some(b"void") && next.next().is_some_and(|name| name.starts_with(b"@llvm.dbg.")) {
            return false;
        }
    }
    // A label has a colon, and a constant expression a parenthesis.
    let is_flag =
        |token: &Token<'_>| matches!(token.text, b"inbounds" | b"inrange" | b"nuw" | b"nsw" | b"nusw");
    !matches!(following.find(|token| !is_flag(token)), Some(Token { text: b":" | b"(", .. }))
}

/// A name as LLVM holds it. Numbered functions have none.
fn unescape(name: &[u8]) -> String {
    let [b'"', rest @ .., b'"'] = name else {
        let is_number = name.iter().all(u8::is_ascii_digit);
        return if is_number { String::new() } else { String::from_utf8_lossy(name).into_owned() };
    };
    let hex = |digit: &u8| char::from(*digit).to_digit(16);
    let (mut rest, mut bytes) = (rest, Vec::new());
    loop {
        let (byte, len) = match rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (hex(high), hex(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[len..];
    }
}
