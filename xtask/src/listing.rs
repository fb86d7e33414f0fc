//! Reads assembly text, ours or llc's, into functions and their instructions.

pub struct Function<'a> {
    pub name: &'a str,
    /// Each instruction's line, without its comment.
    pub instructions: Vec<&'a str>,
}

pub fn functions(assembly: &str) -> Vec<Function<'_>> {
    let mut functions = Vec::new();
    for line in assembly.lines().map(str::trim) {
        if let Some(name) = line.strip_prefix(".type").and_then(|rest| rest.strip_suffix(",@function")) {
            functions.push(Function { name: name.trim(), instructions: Vec::new() });
        }
        let Some(function) = functions.last_mut() else { continue };
        let code = line.split(';').next().unwrap_or_default().trim_end();
        if code.starts_with(|first: char| first.is_ascii_lowercase()) && !code.ends_with(':') {
            function.instructions.push(code);
        }
    }
    functions
}

/// An image instruction without its registers and its dmask: mnemonic, address dwords and modifiers.
pub fn image_shape(instruction: &str) -> Option<String> {
    let (mnemonic, rest) = instruction.split_once(' ').filter(|_| instruction.starts_with("image_"))?;
    let dwords = address_dwords(instruction)?;
    let words = rest.rsplit_once(']')?.1.split_whitespace();
    let modifiers: Vec<_> = words.filter(|word| !word.starts_with("dmask:")).collect();
    Some(format!("{mnemonic} <{dwords} dwords> {}", modifiers.join(" ")))
}

/// Of an image instruction that has data.
pub fn address_dwords(instruction: &str) -> Option<u32> {
    let (address, _descriptors) = instruction.split_once(", ")?.1.split_once(", s")?;
    Some(address.split(',').map(register_count).sum())
}

fn register_count(register: &str) -> u32 {
    let number = |text: &str| text.trim_matches(|it: char| !it.is_ascii_digit()).parse().unwrap_or(0);
    register.split_once(':').map_or(1, |(first, last)| number(last) - number(first) + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shape_counts_a_partial_nsa_address() {
        let line = "image_sample_d v[0:3], [v0, v1, v2, v3, v[4:6]], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D a16";
        assert_eq!(image_shape(line).as_deref(), Some("image_sample_d <7 dwords> dim:SQ_RSRC_IMG_2D a16"));
    }
}
