//! `ar` archives of modules.

use ::object::{archive, read::archive::ArchiveFile};

use crate::{Diagnostic, diagnostic::Fatal, format::object::Module, support::bytes::Bytes};

pub(super) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(&archive::MAGIC) || bytes.starts_with(&archive::THIN_MAGIC)
}

pub(super) fn members(name: &str, data: &Bytes) -> Fatal<Vec<(String, Module)>> {
    let bad = |error| Diagnostic::bad_input(name, format!("a damaged archive: {error}"));
    let archive = ArchiveFile::parse(data.get()).map_err(bad)?;
    if archive.is_thin() {
        let error = Diagnostic::bad_input(name, "a thin archive, which does not hold its members");
        return Err(error.with_help("make it without `ar T` or `ar --thin`"));
    }
    let members = archive.members().map(|member| {
        let member = member.map_err(bad)?;
        let member_name = String::from_utf8_lossy(member.name()).into_owned();
        let start = member.file_range().0 as usize;
        let bytes = data.slice(start..start + member.data(data.get()).map_err(bad)?.len());
        match super::open_module(bytes) {
            Ok(module) => Ok((member_name, module)),
            Err(what) => Err(Diagnostic::bad_input(&format!("{name}({member_name})"), what)),
        }
    });
    members.collect()
}
