//! What needs no outside tool: files as people save them, errors, and hostile input.

use spvld_asm::{NumericType, assemble, disassemble, looks_like_assembly};
use spvld_grammar::{HEADER_WORDS, Version, enums::FPEncoding};

const MODULE: &str = "; SPIR-V
; Version: 1.3
OpCapability Shader
%glsl = OpExtInstImport \"GLSL.std.450\"
OpMemoryModel Logical GLSL450
%text = OpString \"two\nlines\"
OpDecorate %half LinkageAttributes \"half\" Export ; a comment
%float = OpTypeFloat 32
%long = OpTypeInt 64 1
%half = OpConstant %float 0x1p-1
%root = OpExtInst %float %glsl Sqrt %half
%wide = OpLoad %long %root Volatile|Aligned 8
OpSwitch %wide %a -2 %b
";

fn words(text: &str) -> Vec<u32> {
    assemble(text, Version::V1_6).unwrap()
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    for saved in [
        MODULE.replace('\n', "\r\n"),
        format!("\u{FEFF}{}", MODULE.replace('\n', "\r\n")),
        format!("\n\n{}", MODULE.replace(" = ", "\t=\t").replace("\nOp", "\n\n\tOp")),
        MODULE.trim_end().into(),
        MODULE.replace('\n', "\r").replace("two\r", "two\n"),
    ] {
        assert!(looks_like_assembly(&saved));
        assert_eq!(words(&saved), words(MODULE), "{saved:?}");
    }
}

#[test]
fn a_string_keeps_line_ends_that_differ_from_the_file() {
    let module = words("; clean\n%s = OpString \"a\r\n\"\n");
    assert_eq!(module.last(), Some(&u32::from_le_bytes(*b"a\r\n\0")));
    assert_eq!(words(&disassemble(&module).unwrap()), module);
}

#[test]
fn the_header_decides_the_version_before_the_default() {
    assert_eq!(words(MODULE)[1], Version::V1_3.word());
    assert_eq!(assemble("OpNop\n; Version: 1.3", Version::V1_1).unwrap()[1], Version::V1_1.word());
}

#[test]
fn an_error_points_at_its_cause() {
    for (line, column, message) in [
        ("%x = OpTypeFlaot 32", 6, "unknown opcode `OpTypeFlaot`"),
        ("\tOpCapability Shadr", 15, "unknown Capability `Shadr`"),
        ("OpStore %a %b Volatile|Algned", 24, "unknown MemoryAccess `Algned`"),
        ("%x = OpConstant %byte 256", 23, "no unsigned 8-bit integer has the value `256`"),
        ("OpName %x \"\u{e9}\" more", 15, "expected the end of OpName"),
        ("OpName %x \"open", 11, "no closing quote"),
        ("%x = OpTypeVector %byte", 6, "lacks its operand Component Count"),
        ("OpTypeVoid", 1, "needs a result"),
        ("%byte = OpTypeBool", 1, "`%byte` is defined twice"),
        ("Op\u{1b}[2J", 1, "`Op\\u{1b}[2J`"),
    ] {
        let text = format!("\u{FEFF}%byte = OpTypeInt 8 0\r\n\r\n{line}\r\n");
        let error = assemble(&text, Version::V1_6).unwrap_err();
        assert!(error.message().contains(message), "{line}: {error}");
        assert_eq!((error.line(), error.column(), error.line_text()), (3, column, line));
    }
}

#[test]
fn strings_that_could_control_a_terminal_become_words_and_come_back() {
    for name in ["\u{1b}[2J", "a\rb", "\u{9b}1m", "\u{202E}"] {
        let module = words(&format!("OpDecorate %f LinkageAttributes \"{name}\" Export OpNop"));
        let text = disassemble(&module).unwrap();
        assert!(text.chars().all(|c| c == '\n' || (' '..='~').contains(&c)), "{text:?}");
        assert_eq!(words(&text), module);
    }
}

#[test]
fn other_languages_are_not_taken_for_assembly() {
    for text in ["#version 460\n", "%struct.S = type { i32 }", "!0 = !{}", "Optional x;", ""] {
        assert!(!looks_like_assembly(text), "{text}");
    }
}

#[test]
fn damaged_text_never_panics() {
    let mut refused = 0;
    for at in 0..MODULE.len() {
        for insert in ["", "\"", "\\", "%", "!", "=", "|", "\u{e9}", "\0", " !1 ", " OpUnknown("] {
            for rest in ["", &MODULE[at + 1..]] {
                let text = [&MODULE[..at], insert, rest].concat();
                refused += usize::from(assemble(&text, Version::V1_6).is_err());
            }
        }
    }
    assert!(refused > MODULE.len());
}

#[test]
fn an_unknown_decoration_is_printed_as_words_unless_they_may_be_ids() {
    let module = words("OpDecorate %v !6147 !2 !0x61\n%v = OpTypeVoid");
    let text = disassemble(&module).unwrap();
    assert!(text.contains("OpDecorate %void !0x1803 !0x2 !0x61\n"), "{text}");
    assert_eq!(words(&text), module);
    let error = disassemble(&words("OpDecorateId %v !6147 !1\n%v = OpTypeVoid")).unwrap_err();
    assert!(error.to_string().contains("unknown Decoration 6147"), "{error}");
}

#[test]
fn a_damaged_module_is_refused_or_printed() {
    let (module, mut refused) = (words(MODULE), 0);
    for at in HEADER_WORDS..module.len() {
        for bit in 0..32 {
            let mut damaged = module.clone();
            damaged[at] ^= 1 << bit;
            refused += usize::from(disassemble(&damaged).is_err());
        }
    }
    assert!(refused > 100);
    let error = disassemble(&module[..module.len() - 1]).unwrap_err();
    assert!(error.to_string().contains("OpSwitch runs past the end"), "{error}");
}

#[test]
fn the_nearest_single_is_the_one_that_rust_picks() {
    let single = NumericType::Float { width: 32, encoding: None };
    for exponent in (0..2047_u64).step_by(3) {
        for fraction in [0, 1, 1 << 28, (1 << 28) + 1, 3 << 28, 1 << 51, (1 << 52) - 1] {
            let value = -f64::from_bits(exponent << 52 | fraction);
            let want = Some(value as f32).filter(|narrow| narrow.is_finite());
            assert_eq!(
                single.nearest(value),
                want.map(|narrow| narrow.to_bits().into()),
                "{value:e}"
            );
        }
    }
}

#[test]
fn narrow_floats_round_to_even_and_know_their_limits() {
    let half = NumericType::Float { width: 16, encoding: None };
    let nearest = [0.3, 2049.0, 2051.0, 65519.0, 65520.0, f64::NEG_INFINITY, f64::NAN];
    let want =
        [Some(0x34CD), Some(0x6800), Some(0x6802), Some(0x7BFF), None, Some(0xFC00), Some(0x7E00)];
    assert_eq!(nearest.map(|value| half.nearest(value)), want);
    let tiny = NumericType::Float { width: 8, encoding: Some(FPEncoding::Float8E4M3EXT) };
    let nearest = [448.0, f64::NAN, f64::INFINITY].map(|value| tiny.nearest(value));
    assert_eq!(nearest, [Some(0x7E), Some(0x7F), None]);
}
