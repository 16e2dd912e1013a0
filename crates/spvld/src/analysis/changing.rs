//! The built-ins that change while an invocation runs.

use spvld_grammar::enums::BuiltIn;

/// What changes one.
pub(crate) enum Cause {
    Demotion,
    ReportedHit,
    /// It may move the invocation to another subgroup.
    TracedRay,
}

pub(crate) fn cause(built_in: BuiltIn) -> Option<Cause> {
    match built_in {
        BuiltIn::HelperInvocation => Some(Cause::Demotion),
        BuiltIn::RayTmaxKHR => Some(Cause::ReportedHit),
        BuiltIn::SubgroupSize
        | BuiltIn::SubgroupLocalInvocationId
        | BuiltIn::SubgroupEqMask
        | BuiltIn::SubgroupGeMask
        | BuiltIn::SubgroupGtMask
        | BuiltIn::SubgroupLeMask
        | BuiltIn::SubgroupLtMask
        | BuiltIn::SMIDNV
        | BuiltIn::WarpIDNV => Some(Cause::TracedRay),
        _ => None,
    }
}
