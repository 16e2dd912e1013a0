//! The flags of DXC that take a value or do not end with its front end. Any other goes to DXC
//! as it is. A name stands without the `-` or `/` before it.

/// How a flag takes its values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// So many further words.
    Words(usize),
    /// The rest of its word, or else the next word.
    JoinedOrNext,
    /// The rest of its word.
    Joined,
}

/// Who acts on a flag.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// DXC gets it, and spvld may act on it too.
    Passed,
    /// Only spvld acts on it.
    Taken,
    /// It is an error, for this reason.
    Refused(&'static str),
}

const NO_MODULE: Use =
    Use::Refused("it asks for something other than a finished module; run dxc for that");
const FOR_DXIL: Use = Use::Refused("it concerns a DXIL container, which SPIR-V does not have");
const FOR_LISTING: Use = Use::Refused("spvld's assembly has one form");
const FOR_DEBUGGING: Use =
    Use::Refused("it reports on DXC's own passes, which do not run; try --time");

#[rustfmt::skip]
const FLAGS: &[(Form, Use, &str)] = &[
    (Form::JoinedOrNext, Use::Passed, "D I T E denorm import-binding-table force-rootsig-ver force_rootsig_ver"),
    (Form::Joined, Use::Passed, "fspv-target-env= Oconfig="),
    (Form::Words(1), Use::Passed, "HV auto-binding-space binding-table-define default-linkage encoding exports \
        fspv-max-id ignore-semdef memdep-block-scan-limit opt-disable opt-enable override-semdef precise-output \
        rootsig-define select-validator validator-version"),
    (Form::Words(2), Use::Passed, "fvk-b-shift fvk-s-shift fvk-t-shift fvk-u-shift fvk-bind-globals opt-select \
        fvk-bind-counter-heap fvk-bind-resource-heap fvk-bind-sampler-heap"),
    (Form::Words(4), Use::Passed, "fvk-bind-register vkbr"),
    (Form::JoinedOrNext, Use::Taken, "Fo Fh Fc Vn MF"),
    (Form::Words(1), Use::Taken, "o"),
    (Form::Words(0), Use::Taken, "MD O Qstrip_debug Qstrip_reflect nologo spirv"),
    (Form::Words(0), NO_MODULE, "M P Odump ast-dump ast-dump-implicit dumpbin fcgl link recompile"),
    (Form::Joined, NO_MODULE, "Fi verify"),
    (Form::Joined, FOR_DXIL, "Fd Fre Frs Fsh extractrootsignature getprivate setprivate setrootsignature \
        verifyrootsignature Qstrip_priv Qstrip_rootsignature"),
    (Form::Words(0), FOR_LISTING, "Cc Lx Ni No"),
    (Form::Joined, FOR_DEBUGGING, "fspv-print-all ftime-report ftime-trace print-after print-before"),
    (Form::Joined, Use::Refused("DXC's messages go to standard error, which a shell can redirect"), "Fe"),
    (Form::Joined, Use::Refused("name DXC's library with --dxc"), "external"),
    (Form::Words(0), Use::Refused("spvld does not split arrays of stage variables to pack them"), "pack-optimized pack_optimized"),
];

/// The flag that a word starts with, if the table has it. As in DXC, the longest name wins.
pub(super) fn find(word: &str) -> Option<(&'static str, Form, Use)> {
    let all = FLAGS.iter().flat_map(|&(form, use_, names)| {
        names.split_whitespace().map(move |name| (name, form, use_))
    });
    let fits = |&(name, form, _): &(&str, Form, Use)| match form {
        Form::Words(_) => word == name,
        Form::JoinedOrNext | Form::Joined => word.starts_with(name),
    };
    all.filter(fits).max_by_key(|(name, ..)| name.len())
}
