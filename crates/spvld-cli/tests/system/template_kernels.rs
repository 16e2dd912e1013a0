//! Kernels that several modules hold, as SYCL's images hold those that are templates.

use spvld_device::{Api, Buffer, Dispatch};

use crate::support::{Scratch, Test, drivers, spirv};

const NAME: &str = "_ZTS4FillIjE";

pub fn tests() -> Vec<Test> {
    tests![
        copies_are_one_kernel: SpirvTools Pocl,
        a_split_has_one_module_for_the_copies: SpirvTools Pocl,
        a_clash_is_reported_once_by_its_readable_name,
        renamed_copies_stay_apart,
        a_renaming_is_no_licence_to_drop_a_kernel,
        two_definitions_are_called_so,
    ]
}

/// The kernel stores `value` by way of its body, which has `linkage` if that is given. The wrapper is
/// no plain one, and its modes are its own.
fn image(scratch: &Scratch, file: &str, linkage: &str, value: u32) {
    let linkage = match linkage {
        "" => String::new(),
        _ => format!("OpDecorate %body LinkageAttributes \"{NAME}\" {linkage}"),
    };
    let text = format!(
        r#"; Version: 1.0
        OpCapability Addresses  OpCapability Kernel  OpCapability Linkage
        OpExtension "SPV_KHR_linkonce_odr"  OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %kernel "{NAME}"  OpExecutionMode %kernel LocalSizeHint {value} 1 1  {linkage}
        %void = OpTypeVoid  %uint = OpTypeInt 32 0  %pointer = OpTypePointer CrossWorkgroup %uint
        %action = OpTypeFunction %void %pointer  %value = OpConstant %uint {value}
        %body = OpFunction %void None %action  %out = OpFunctionParameter %pointer  %a = OpLabel
        OpStore %out %value  OpReturn  OpFunctionEnd
        %kernel = OpFunction %void None %action  %data = OpFunctionParameter %pointer  %b = OpLabel
        %same = OpCopyObject %pointer %data  %done = OpFunctionCall %void %body %same
        OpReturn  OpFunctionEnd"#
    );
    scratch.write(file, text);
}

fn three_images(linkages: [&str; 3]) -> Scratch {
    let scratch = Scratch::new();
    for ((file, linkage), value) in ["a", "b", "c"].into_iter().zip(linkages).zip(1..) {
        image(&scratch, file, linkage, value);
    }
    scratch
}

fn stored_by(scratch: &Scratch, module: &str) -> u32 {
    spirv::validate(&scratch.path(module), "spv1.0");
    assert_eq!(spirv::disassemble(&scratch.path(module)).matches("OpFunctionEnd").count(), 2);
    let dispatch = Dispatch::new(spirv::words(&scratch.path(module)), NAME);
    drivers::run(Api::OpenCl, &dispatch.buffer(Buffer::argument(vec![0]))).buffers[0][0]
}

const WINNERS: [([&str; 3], &str, u32); 4] = [
    (["LinkOnceODR"; 3], "", 1),
    (["LinkOnceODR", "Export", "LinkOnceODR"], "", 2),
    (["Export"; 3], "--allow-multiple-definition", 1),
    ([""; 3], "--allow-multiple-definition", 1),
];

fn copies_are_one_kernel() {
    for (linkages, flag, winner) in WINNERS {
        let scratch = three_images(linkages);
        scratch.sh(&format!("spvld a b c {flag}")).ok();
        assert_eq!(stored_by(&scratch, "out.spv"), winner, "{linkages:?}");
    }
}

fn a_split_has_one_module_for_the_copies() {
    for (linkages, flag, winner) in WINNERS {
        let scratch = three_images(linkages);
        scratch.sh(&format!("spvld a b c {flag} --split parts")).ok();
        assert_eq!(scratch.list("parts"), [format!("{NAME}.spv")]);
        assert_eq!(stored_by(&scratch, &format!("parts/{NAME}.spv")), winner, "{linkages:?}");
    }
}

fn a_clash_is_reported_once_by_its_readable_name() {
    for (linkage, code) in [("Export", "duplicate-symbol"), ("", "entry-point")] {
        let said = three_images([linkage; 3]).sh("spvld a b c --message-format json").exits(1);
        let [error] = &said.messages()[..] else { panic!("not one error:\n{}", said.stderr) };
        assert_eq!((&error["code"], &error["symbol"]), (&code.into(), &NAME.into()));
        assert_eq!(error["files"], serde_json::json!(["a", "b", "c"]));
        said.says(&["`Fill<unsigned int>`", "--allow-multiple-definition", "--rename-entry b:"]);
    }
}

fn renamed_copies_stay_apart() {
    let scratch = three_images(["LinkOnceODR"; 3]);
    scratch.sh(&format!("spvld a b c --rename-entry b:{NAME}=other --split parts")).ok();
    assert_eq!(scratch.list("parts"), [&format!("{NAME}.spv"), "other.spv"]);
}

fn a_renaming_is_no_licence_to_drop_a_kernel() {
    let scratch = three_images([""; 3]);
    scratch.edit("b", "b", &[(NAME, "other")]);
    let link = format!("spvld a b --allow-multiple-definition --rename-entry other={NAME}");
    scratch.sh(&link).exits(1).says(&["a and b both have"]);
}

fn two_definitions_are_called_so() {
    let scratch = three_images(["LinkOnceODR"; 3]);
    scratch.edit(
        "b",
        "b",
        &[(&format!("%kernel \"{NAME}\""), "%kernel \"other\""), ("CrossWorkgroup", "Workgroup")],
    );
    let said = scratch.sh("spvld a b").exits(1);
    assert!(!said.stderr.contains("declare"), "{}", said.stderr);
    said.says(&["has two definitions of different types", "a defines", "b defines"]);
}
