//! Builds a module from declarations in any order.
//!
//! ```
//! use spvld::builder::{Builder, ExecutionMode, ExecutionModel, StorageClass};
//!
//! let mut builder = Builder::new("count", "vulkan1.2".parse()?);
//! let (void, long) = (builder.type_void(), builder.type_int(64, false));
//! let main = builder.declare_function("main", void, &[]);
//! builder.entry_point(main, ExecutionModel::GLCompute, "main");
//!
//! let mut body = builder.body(main);
//! let counter = body.global_variable(long, StorageClass::Private);
//! let one = body.constant(long, 1);
//! body.store(counter, one, &[]);
//! body.require_execution_mode(ExecutionMode::LocalSize(64, 1, 1));
//! body.return_void();
//!
//! let text = spvld::disassemble("count", &builder.finish()?.to_words())?;
//! assert!(text.contains("OpCapability Int64"));
//! # Ok::<(), spvld::Error>(())
//! ```
//!
//! [`Builder`] has a method for each instruction that stands outside functions, and [`Body`] one for
//! each that stands inside. `OpIAdd` is `i_add`, GLSL.std.450's `FMix` is `glsl_f_mix`, and
//! OpenCL.std's `mad` is `opencl_mad`. A search for an instruction's name finds its method.
//!
//! The builder answers for the module's structure. That the operands of arithmetic, loads and
//! stores have the right types, and that control flow is structured, is for the caller to see to.

mod arrange;
mod block_order;
mod blocks;
mod body;
mod check;
mod decorations;
mod enumerants;
mod finish;
mod functions;
mod globals;
mod id;
mod inferred;
mod methods;
mod misuse;
mod models;
mod notes;
mod number;
mod parts;
mod place;
mod slots;
mod snippet;
mod target;
mod writer;

use std::{
    collections::BTreeMap,
    fmt,
    sync::atomic::{AtomicU32, Ordering},
};

use foldhash::{HashMap, HashSet};
use spvld_grammar::ExtSet;

use self::{blocks::BlockRecord, functions::FunctionRecord, models::Models, slots::Slots};
pub use self::{
    body::Body,
    enumerants::*,
    id::{Block, Function, Handle, Id, Type, Value},
    number::Number,
    snippet::Assembled,
};
pub use crate::spirv::{MemorySemantics, Scope};
use crate::{Diagnostic, TargetEnv};

/// A module under construction. See [the module's documentation](self).
///
/// Its methods do not fail. A misuse is recorded, and [`finish`](Self::finish) or
/// [`into_input`](Self::into_input) reports it.
pub struct Builder {
    name: String,
    target: TargetEnv,
    /// Tells this builder's ids from any other's.
    serial: u32,
    slots: Slots,
    /// The instructions of all blocks, in the order written. The one being written is at the end.
    code: Vec<u32>,
    /// The instructions outside functions, in the order written.
    globals: Vec<u32>,
    /// The first of each is a dummy, which takes what is written for a function that was refused.
    functions: Vec<FunctionRecord>,
    blocks: Vec<BlockRecord>,
    /// Each `OpPhi`, by its result. They lie apart because they can grow.
    phis: HashMap<u32, Vec<u32>>,
    /// From an instruction and its decorations, with 0 for its own id, to that id.
    interned: HashMap<Box<[u32]>, u32>,
    /// The decorations of the interned ids that have any, sorted and with 0 for their target.
    decorations: HashMap<u32, Vec<Vec<u32>>>,
    /// The global that an `Op*ContinuedINTEL` would continue.
    latest_global: u32,
    sets: Vec<(ExtSet, Value)>,
    distinct: Vec<u32>,
    notes: HashSet<Box<[u32]>>,
    /// `OpName` and `OpMemberName`, by target and member.
    names: BTreeMap<(u32, Option<u32>), Vec<u32>>,
    linkages: HashMap<u32, LinkageType>,
    entry_points: Vec<(ExecutionModel, u32)>,
    models: Models,
    misuses: Vec<Diagnostic>,
    faults: check::Faults,
    /// The positions in `code` of the instructions whose operands are checked at the end.
    to_check: Vec<(slots::FunctionIndex, u32)>,
}

impl Builder {
    /// Starts a module for `target`, whose SPIR-V version it gets. `name` is only for messages.
    pub fn new(name: impl Into<String>, target: TargetEnv) -> Self {
        static SERIALS: AtomicU32 = AtomicU32::new(0);
        Self {
            name: name.into(),
            target,
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            slots: Slots::new(),
            code: Vec::new(),
            globals: Vec::new(),
            functions: vec![FunctionRecord::default()],
            blocks: vec![BlockRecord::default()],
            phis: HashMap::default(),
            interned: HashMap::default(),
            decorations: HashMap::default(),
            latest_global: 0,
            sets: Vec::new(),
            distinct: Vec::new(),
            notes: HashSet::default(),
            names: BTreeMap::new(),
            linkages: HashMap::default(),
            entry_points: Vec::new(),
            models: Models::default(),
            misuses: Vec::new(),
            faults: Default::default(),
            to_check: Vec::new(),
        }
    }

    /// The environment that it was given.
    pub fn target(&self) -> TargetEnv {
        self.target
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Builder").field(&self.name).field(&self.target.name()).finish()
    }
}
