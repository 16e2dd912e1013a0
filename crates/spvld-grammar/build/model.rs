//! One description of the grammar, gathered from the two crates that each hold a part.

use rspirv2::meta::{self, AnyCapability, Category, Extension};

/// Import name and constant name of each extended instruction set.
const SETS: &[(&str, &str)] = &[
    ("GLSL.std.450", "Glsl"),
    ("OpenCL.std", "OpenCl"),
    ("DebugInfo", "DebugInfo"),
    ("OpenCL.DebugInfo.100", "OpenClDebugInfo"),
    ("NonSemantic.Shader.DebugInfo.100", "ShaderDebugInfo"),
    ("NonSemantic.ClspvReflection", "ClspvReflection"),
    ("NonSemantic.DebugBreak", "DebugBreak"),
    ("NonSemantic.DebugPrintf", "DebugPrintf"),
    ("NonSemantic.VkspReflection", "VkspReflection"),
    ("SPV_AMD_gcn_shader", "AmdGcnShader"),
    ("SPV_AMD_shader_ballot", "AmdShaderBallot"),
    ("SPV_AMD_shader_explicit_vertex_parameter", "AmdExplicitVertexParameter"),
    ("SPV_AMD_shader_trinary_minmax", "AmdTrinaryMinMax"),
    ("Arm.MotionEngine.100", "ArmMotionEngine"),
    ("TOSA.001000.1", "Tosa"),
];

pub struct Grammar {
    pub instructions: Vec<Item>,
    pub kinds: Vec<Kind>,
    pub sets: Vec<Set>,
}

pub struct Set {
    pub name: &'static str,
    pub constant: &'static str,
    pub instructions: Vec<Item>,
}

/// An instruction or an enumerant.
#[derive(Default)]
pub struct Item {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub value: u32,
    pub class: &'static str,
    pub operands: Vec<Operand>,
    pub capabilities: Vec<String>,
    pub extensions: Vec<&'static str>,
    pub version: Option<&'static str>,
    pub last_version: Option<&'static str>,
}

pub struct Operand {
    pub kind: String,
    pub name: &'static str,
    pub quantifier: String,
}

pub struct Kind {
    pub name: &'static str,
    pub category: &'static str,
    pub enumerants: Vec<Item>,
}

impl Grammar {
    pub fn load() -> Self {
        let core = rspirv2::core::grammar::GRAMMAR_CORE.grammar;
        let mut instructions: Vec<Item> = core.insts.iter().map(|i| instruction(i)).collect();
        instructions.sort_by_key(|item| item.value);
        let mut kinds: Vec<Kind> = core.operand_kinds.iter().map(|k| kind(k)).collect();
        kinds.extend(crate::debug_kinds::kinds());
        let sets = SETS.iter().map(|&(name, constant)| set(name, constant));
        let sets = sets.chain([experimental_ml_operations()]).collect();
        Self { instructions, kinds, sets }
    }

    pub fn kind(&self, name: &str) -> &Kind {
        let found = self.kinds.iter().find(|kind| kind.name == name);
        found.unwrap_or_else(|| panic!("no operand kind {name}"))
    }
}

fn instruction(source: &meta::InstMeta) -> Item {
    Item {
        name: source.opname,
        aliases: source.aliases,
        value: source.opcode.into(),
        class: source.class.map_or("", |class| class.tag),
        version: source.version,
        last_version: source.last_version,
        ..item(source.operands, source.capabilities, source.extensions)
    }
}

fn kind(source: &meta::OperandKind) -> Kind {
    let (category, enumerants) = match source.category {
        Category::BitEnum { enumerants } => ("Mask", enumerants),
        Category::ValueEnum { enumerants } => ("Enum", enumerants),
        Category::Composite { .. } => ("Pair", &[][..]),
        Category::Id => ("Id", &[][..]),
        Category::Literal => ("Literal", &[][..]),
    };
    let mut enumerants: Vec<Item> = enumerants.iter().map(enumerant).collect();
    enumerants.sort_by_key(|item| item.value);
    Kind { name: source.name, category, enumerants }
}

fn enumerant(source: &meta::Enumerant) -> Item {
    Item {
        name: source.symbol,
        aliases: source.aliases,
        value: source.value,
        version: source.version,
        last_version: source.last_version,
        ..item(source.parameters, source.capabilities, source.extensions)
    }
}

fn item(
    operands: &[meta::OperandSpecMeta],
    capabilities: &[&dyn AnyCapability],
    extensions: &[Extension],
) -> Item {
    let operand = |source: &meta::OperandSpecMeta| Operand {
        kind: source.kind.name.to_owned(),
        name: source.name.unwrap_or(""),
        quantifier: format!("{:?}", source.quantifier),
    };
    Item {
        operands: operands.iter().map(operand).collect(),
        capabilities: capabilities.iter().map(|capability| capability.name()).collect(),
        extensions: extensions.iter().map(Extension::name).collect(),
        ..Item::default()
    }
}

fn set(name: &'static str, constant: &'static str) -> Set {
    let table = rspirv::grammar::ext_inst_table(name).expect("rspirv has the set");
    let operand = |source: &rspirv::grammar::LogicalOperand| Operand {
        kind: crate::debug_kinds::kind_name(&format!("{:?}", source.kind)),
        name: "",
        quantifier: format!("{:?}", source.quantifier),
    };
    let mut instructions: Vec<Item> = table
        .iter()
        .map(|source| Item {
            name: source.opname,
            value: source.opcode.into(),
            operands: source.operands.iter().map(operand).collect(),
            capabilities: source.capabilities.iter().map(|c| format!("{c:?}")).collect(),
            extensions: source.extensions.to_vec(),
            version: Some("1.0"),
            ..Item::default()
        })
        .collect();
    instructions.sort_by_key(|item| item.value);
    Set { name, constant, instructions }
}

/// Neither crate has this set.
fn experimental_ml_operations() -> Set {
    let operand = |kind: &str, quantifier: &str| Operand {
        kind: kind.into(),
        name: "",
        quantifier: quantifier.into(),
    };
    let operands = vec![operand("LiteralInteger", "One"), operand("IdRef", "ZeroOrMore")];
    let call = Item { name: "CALL", operands, version: Some("1.0"), ..Item::default() };
    Set {
        name: "Arm.ExperimentalMLOperations.1",
        constant: "ArmExperimentalMl",
        instructions: vec![call],
    }
}
