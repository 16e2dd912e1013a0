//! A library holds what the decoder made of its modules, which a later fix to the decoder would
//! never reach. So one from another revision is packed again, in memory, from the stored modules.

use super::{Blob, Contents, Library, Packed};
use crate::format::object::{Malformed, Module};

pub(super) fn pack_again(library: &Library) -> Result<Vec<u8>, Malformed> {
    let mut sets = Vec::new();
    for set in &library.code {
        let decoded = set.modules.iter().map(|row| library.decode(row));
        sets.push(decoded.collect::<Result<Vec<Module>, Malformed>>()?);
    }
    let code = library.code.iter().zip(&sets).map(|(set, modules)| {
        let rows = set.modules.iter().zip(modules);
        let packed =
            rows.map(|(row, module)| Packed { name: &row.name, module, is_member: row.is_member });
        (set.target.as_str(), packed.collect())
    });
    let containers = library.dxil.iter().map(|blob| library.dxil_bytes(blob));
    let containers = containers.collect::<Result<Vec<Vec<u8>>, Malformed>>()?;
    let dxil = library.dxil.iter().zip(&containers);
    let dxil = dxil.map(|(blob, bytes)| Blob { name: &blob.name, target: &blob.target, bytes });
    let contents = Contents { code: code.collect(), dxil: dxil.collect() };
    let size = contents.measure().map_err(|error| error.diagnostics()[0].message().to_owned())?;
    Ok(contents.to_bytes(size))
}
