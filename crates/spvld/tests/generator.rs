//! The builder's generator, told that a release had fewer operands than the grammar has now.

#[path = "../build/enumerants.rs"]
mod enumerants;
#[path = "../build/items.rs"]
mod items;
#[path = "../build/methods.rs"]
mod methods;
#[path = "../build/parameters.rs"]
mod parameters;
#[path = "../src/builder/place.rs"]
mod place;
#[path = "../build/released.rs"]
mod released;

use released::Released;

#[track_caller]
fn assert_has(code: &str, pieces: &[&str]) {
    pieces.iter().for_each(|piece| assert!(code.contains(piece), "the code lacks {piece}"));
}

#[test]
fn each_new_operand_gets_a_new_method() {
    let code = methods::all(&Released::parse("1 type_float\n2 copy_memory glsl_pow"));
    assert_has(
        &code,
        &[
            "fn type_float(&mut self, width: u32) -> Type",
            "fn type_float_with_floating_point_encoding(&mut self, width: u32, floating_point_enc",
            "fn copy_memory(&mut self, target: Value, source: Value) {",
            "fn copy_memory_with_memory_access_1(",
            "fn copy_memory_with_memory_access_2(",
            "fn glsl_pow(&mut self, result_type: Type, operand_1: Value) -> Value",
            "fn glsl_pow_with_operand_2(&mut self, result_type: Type, operand_1: Value, operand_2",
            "fn type_int(&mut self, width: u32, signedness: bool) -> Type",
        ],
    );
}

#[test]
fn each_new_operand_gets_a_new_variant() {
    let code = enumerants::all(&Released::parse("0 Decoration::Location"));
    assert_has(&code, &["\nLocation,\n", "\nLocationWithLocation(u32),\n", "\nBinding(u32),\n"]);
    assert_has(&code, &["Self::LocationWithLocation { .. } => 30,"]);
}
