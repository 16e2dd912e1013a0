//! spvld's assembler and disassembler in the place of SPIRV-Tools', so that Rust alone runs a case.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use spvld::TargetEnv;

use crate::support::spirv;

pub fn assemble_file(source: &Path, env: &str, output: &Path) {
    let target = TargetEnv::all().find(|target| target.name() == env).expect("`version` is known");
    let (name, text) = (source.to_string_lossy(), fs::read_to_string(source).unwrap());
    let words = spvld::assemble(&name, &text, Some(target));
    let mut words = words.unwrap_or_else(|error| panic!("{error}"));
    // `spirv-as` ignores a `; Version:` comment.
    words[1] = target.version().word();
    fs::write(output, Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()))).unwrap();
}

/// In the form of [`spirv::disassemble`], though the ids have other numbers.
pub fn disassemble(module: &Path) -> String {
    let text = spvld::disassemble("linked.spv", &spirv::words(module)).unwrap();
    let (mut plain, mut numbers) = (String::new(), HashMap::new());
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let token = &rest[..token_length(rest)];
        let after = &rest[token.len()..];
        rest = after.trim_start();
        if token.starts_with(';') {
            continue;
        } else if token.starts_with('%') {
            let next = numbers.len() + 1;
            plain += &format!("%{}", numbers.entry(token).or_insert(next));
        } else {
            plain += token;
        }
        plain.push(if after.starts_with('\n') { '\n' } else { ' ' });
    }
    plain
}

/// Of the comment, string or word that `text` starts with.
fn token_length(text: &str) -> usize {
    let mut escaped = true;
    let closes = |character| {
        let closes = character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        closes
    };
    let end = match text.as_bytes()[0] {
        b';' => text.find('\n'),
        b'"' => text.find(closes).map(|quote| quote + 1),
        _ => text.find(char::is_whitespace),
    };
    end.unwrap_or(text.len())
}
