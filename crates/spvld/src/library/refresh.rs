//! A library holds what the decoder made of its modules, which a later fix to the decoder would
//! never reach. So one from another revision is packed again, in memory, from the stored modules.

use super::{Blob, Contents, Library, write};
use crate::{
    bytes::Bytes,
    diagnostic::Log,
    object::{Malformed, Module},
};

pub(super) fn pack_again(library: &Library) -> Result<Vec<u8>, Malformed> {
    let mut sets = Vec::new();
    for set in &library.code {
        let decoded = set.modules.iter().map(|row| {
            let words = Bytes::from_words(library.original(row)?.to_vec());
            Module::new(words).map_err(|what| format!("{}: {what}", row.name))
        });
        sets.push(decoded.collect::<Result<Vec<Module>, Malformed>>()?);
    }
    let code = library.code.iter().zip(&sets).map(|(set, modules)| {
        (
            set.target.as_str(),
            set.modules.iter().map(|row| row.name.as_str()).zip(modules).collect(),
        )
    });
    let containers = library.dxil.iter().map(|blob| library.dxil_bytes(blob));
    let containers = containers.collect::<Result<Vec<Vec<u8>>, Malformed>>()?;
    let dxil = library.dxil.iter().zip(&containers);
    let dxil = dxil.map(|(blob, bytes)| Blob { name: &blob.name, target: &blob.target, bytes });
    let mut log = Log::quiet();
    let outcome = write(&Contents { code: code.collect(), dxil: dxil.collect() }, &mut log);
    let (bytes, _) =
        log.finish(outcome, false).map_err(|error| error.diagnostics()[0].message().to_owned())?;
    Ok(bytes)
}
