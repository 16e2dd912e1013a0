//! Instructions that a group of invocations runs together, and pipes.

use spvld_grammar::{
    Op, Version,
    enums::{AccessQualifier, GroupOperation},
};

use crate::{error::Verdict, module::types::*, sets::classes, walk::Site};

pub(super) fn non_uniform(site: &Site<'_>) -> Verdict {
    let operation = GroupOperation(site.word(4));
    match site.op() {
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast
            if site.version < Version::V1_5 =>
        {
            site.expect_constant(5)
        }
        Op::GroupNonUniformQuadSwap => site.expect_constant(5),
        Op::GroupNonUniformBallotBitCount
            if site.is_vulkan && operation > GroupOperation::ExclusiveScan =>
        {
            fail!(
                "group-operation" / 4685,
                "bits are only counted by Reduce, InclusiveScan or ExclusiveScan"
            )
        }
        // From OpGroupNonUniformIAdd to OpGroupNonUniformLogicalXor
        Op(349..=364) => {
            ensure!(
                site.len() > 6 || operation <= GroupOperation::ExclusiveScan,
                "group-operation",
                "{operation} needs one more operand"
            );
            match site.len() {
                ..=6 => Ok(()),
                _ if operation > GroupOperation::ClusteredReduce => {
                    site.expect(6, INT | V4).map(drop)
                }
                _ => site.expect(6, UINT | SCALAR).and_then(|_| site.expect_constant(6)),
            }
        }
        _ => Ok(()),
    }
}

pub(super) fn copy(site: &Site<'_>) -> Verdict {
    let (target, source) = (site.operand(4), site.operand(5));
    let crosses = classes!(Workgroup | CrossWorkgroup).has(source.storage)
        && source.storage != target.storage;
    ensure!(
        crosses,
        "storage-class",
        "the copy must be between Workgroup and CrossWorkgroup storage"
    );
    ensure!(source.inner == target.inner, "operand-type", "both pointers must point to one type");
    Ok(())
}

pub(super) fn pipe(site: &Site<'_>) -> Verdict {
    let Some(pipe) = (1..site.len()).map(|position| site.operand(position)).find(|ty| ty.is(PIPE))
    else {
        return Ok(());
    };
    let access = AccessQualifier(site.inst_at(pipe.at).word(2));
    let fits = match site.op() {
        Op::ReadPipe
        | Op::ReservedReadPipe
        | Op::ReserveReadPipePackets
        | Op::CommitReadPipe
        | Op::GroupReserveReadPipePackets
        | Op::GroupCommitReadPipe => access == AccessQualifier::ReadOnly,
        Op::GetNumPipePackets | Op::GetMaxPipePackets => access != AccessQualifier::ReadWrite,
        _ => access == AccessQualifier::WriteOnly,
    };
    ensure!(fits, "pipe-access", "{} cannot take a pipe that is {access}", site.op());
    Ok(())
}
