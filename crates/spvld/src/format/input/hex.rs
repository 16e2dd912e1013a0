//! A module written in hexadecimal, as `spirv-link` takes it and `glslang -x` writes it.
//!
//! Numbers stand between commas or white space. With the prefix `0x` or `x`, each is a word or each
//! is a byte, as the first one is. Without it, each two digits are a byte.

use super::is_module;
use crate::format::object::Malformed;

/// The module's bytes, in either order; `None` unless the text starts with the magic number.
pub(super) fn decode(text: &str) -> Option<Result<Vec<u8>, Malformed>> {
    let mut numbers = numbers(text).peekable();
    let width = after_prefix(numbers.peek()?.1).map(|digits| if digits.len() > 2 { 4 } else { 1 });
    let mut bytes = Vec::new();
    for (line, number) in numbers {
        let is_read = append(number, width, &mut bytes).is_some();
        if !is_module(&bytes) && (!is_read || bytes.len() >= size_of::<u32>()) {
            return None;
        }
        if !is_read {
            let what = format!("line {line}: `{number:.40}` is no hex number like the first");
            return Some(Err(what));
        }
    }
    is_module(&bytes).then_some(Ok(bytes))
}

/// Each with the number of its line.
fn numbers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.trim_start_matches('\u{feff}').lines()).flat_map(|(at, line)| {
        let code = line.split_once("//").map_or(line, |(code, _)| code);
        code.split(',').flat_map(str::split_whitespace).map(move |number| (at, number))
    })
}

fn after_prefix(number: &str) -> Option<&str> {
    number.strip_prefix('0').unwrap_or(number).strip_prefix(['x', 'X'])
}

/// `width` is the size in bytes of a number with a prefix.
fn append(number: &str, width: Option<usize>, bytes: &mut Vec<u8>) -> Option<()> {
    let Some(width) = width else {
        for pair in number.as_bytes().chunks(2) {
            let digit = |at: usize| char::from(*pair.get(at)?).to_digit(16);
            bytes.push((digit(0)? << 4 | digit(1)?) as u8);
        }
        return Some(());
    };
    let digits = after_prefix(number).filter(|digits| digits.len() <= 2 * width)?;
    bytes.extend(&u32::from_str_radix(digits, 16).ok()?.to_le_bytes()[..width]);
    Some(())
}

#[cfg(test)]
mod tests {
    use crate::Input;

    #[test]
    fn each_way_to_write_hex_gives_the_module() {
        let words =
            crate::assemble("scale", include_str!("../../../doc/scale.spvasm"), None).unwrap();
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let by_word = |show: fn(&u32) -> String| words.iter().map(show).collect::<String>();
        let by_byte = |show: fn(&u8) -> String| bytes.iter().map(show).collect::<String>();
        for text in [
            by_word(|word| format!("{word:#010x}, ")),
            by_word(|word| format!("{word:#x}\r\n")),
            by_word(|word| format!("x{word:08X} ")),
            by_word(|word| format!("{word:08x}")),
            format!("\u{feff}\t// 1116.6.0\n\t{}", by_word(|word| format!("0X{word:08x},"))),
            by_byte(|byte| format!("{byte:#x},")),
            by_byte(|byte| format!("{byte:02x} ")),
            by_byte(|byte| format!("{byte:02x}")),
        ] {
            let parts = Input::new("hex", text.clone()).and_then(|input| input.parts()).unwrap();
            assert_eq!(parts[0].bytes, bytes, "{text}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, words) in [
            ("0x07230203,\n00010000", "line 2: `00010000` is no hex number"),
            ("0x03 0x02 0x23 0x07 0x100", "line 1: `0x100`"),
            ("07230203 000", "line 1: `000`"),
            ("03 02 23 07 00", "truncated"),
            ("0x03022308", "neither a SPIR-V module"),
        ] {
            let error = Input::new("hex", text).unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
        }
    }
}
