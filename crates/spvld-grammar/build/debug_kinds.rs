//! Enumerants of the `DebugInfo` and `OpenCL.DebugInfo.100` sets, which neither source crate has.

use crate::model::{Item, Kind};

/// In the order of their bits.
const FLAGS: &str = "FlagIsProtected FlagIsPrivate FlagIsLocal FlagIsDefinition FlagFwdDecl \
    FlagArtificial FlagExplicit FlagPrototyped FlagObjectPointer FlagStaticMember \
    FlagIndirectVariable FlagLValueReference FlagRValueReference FlagIsOptimized FlagIsEnumClass \
    FlagTypePassByValue FlagTypePassByReference";

/// In the order of their values; `_` is a gap.
const ENUMS: &[(&str, &str)] = &[
    (
        "DebugBaseTypeAttributeEncoding",
        "Unspecified Address Boolean Float Signed SignedChar Unsigned UnsignedChar",
    ),
    (
        "OldDebugBaseTypeAttributeEncoding",
        "Unspecified Address Boolean _ Float Signed SignedChar Unsigned UnsignedChar",
    ),
    ("DebugCompositeType", "Class Structure Union"),
    ("DebugTypeQualifier", "ConstType VolatileType RestrictType AtomicType"),
    (
        "DebugOperation",
        "Deref Plus Minus PlusUconst BitPiece Swap Xderef StackValue Constu Fragment",
    ),
    ("DebugImportedEntity", "ImportedModule ImportedDeclaration"),
];

pub fn kinds() -> Vec<Kind> {
    let item = |(name, value)| Item { name, value, version: Some("1.0"), ..Item::default() };
    let mut flags: Vec<Item> = (FLAGS.split(' ').zip((0..).map(|bit| 1 << bit)))
        .chain([("None", 0), ("FlagIsPublic", 3)])
        .map(item)
        .collect();
    flags.sort_by_key(|flag| flag.value);
    let enums = ENUMS.iter().map(|&(name, names)| Kind {
        name,
        category: "Enum",
        enumerants: names.split(' ').zip(0..).filter(|(name, _)| *name != "_").map(item).collect(),
    });
    enums.chain([Kind { name: "DebugInfoFlags", category: "Mask", enumerants: flags }]).collect()
}

/// Our name for an `rspirv` operand kind, which reads `Set(Kind)` if it belongs to a set.
pub fn kind_name(rspirv: &str) -> String {
    match rspirv.trim_end_matches(')').split_once('(') {
        Some(("Debuginfo", kind @ "DebugBaseTypeAttributeEncoding")) => format!("Old{kind}"),
        Some((_, kind)) => kind.to_owned(),
        None => rspirv.to_owned(),
    }
}
