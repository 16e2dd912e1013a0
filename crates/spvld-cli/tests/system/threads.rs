//! A link that is large enough for threads gives the same bytes with any number of them.

use std::fmt::Write;

use crate::support::{Scratch, Test, spirv};

pub fn tests() -> Vec<Test> {
    tests![any_number_gives_the_same_bytes: SpirvTools]
}

/// Runs of globals share a line, and only the last function needs the capability `Groups`.
fn any_number_gives_the_same_bytes() {
    const FUNCTIONS: usize = 2500;
    let mut sections = [const { String::new() }; 4];
    for at in 0..FUNCTIONS {
        let [names, notes, globals, code] = &mut sections;
        _ = writeln!(names, "OpName %f{at} \"{}{at}\"", "long".repeat(200));
        _ = writeln!(notes, "OpDecorate %f{at} LinkageAttributes \"f{at}\" Export");
        let line =
            if at % 11 < 3 { "OpNoLine".into() } else { format!("OpLine %file {} 0", at / 7) };
        _ = writeln!(globals, "{line}  %c{at} = OpConstant %uint {}", at + 3);
        let sum =
            if at + 1 < FUNCTIONS { "OpIAdd %uint %two" } else { "OpGroupIAdd %uint %two Reduce" };
        _ = writeln!(
            code,
            "%f{at} = OpFunction %uint None %get  %l{at} = OpLabel
            %x{at} = {sum} %c{at}  OpReturnValue %x{at}  OpFunctionEnd"
        );
    }
    let [names, notes, globals, code] = sections;
    let text = format!(
        "OpCapability Addresses  OpCapability Kernel  OpCapability Linkage  OpCapability Groups
        OpCapability Pipes  OpMemoryModel Physical64 OpenCL  %file = OpString \"f.cl\"  {names} {notes}
        %uint = OpTypeInt 32 0  %get = OpTypeFunction %uint  %two = OpConstant %uint 2  {globals} {code}"
    );
    let (scratch, words) = (Scratch::new(), spvld::assemble("large", &text, None).unwrap());
    assert!(words.len() > 1 << 19, "so small a link takes one thread");
    scratch.write("large", words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<u8>>());
    scratch
        .sh("for n in 1 2 5; do spvld large -r --threads $n -o $n.spv; cmp 1.spv $n.spv; done")
        .ok();
    spirv::validate(&scratch.path("5.spv"), "spv1.6");
    assert!(!spirv::disassemble(&scratch.path("5.spv")).contains("Pipes"));
}
