//! Why DXC made nothing.

use std::path::PathBuf;

const WHERE_TO_GET: &str = "DXC 1.8 or later comes with the Vulkan SDK and with the releases of \
    Microsoft's DirectXShaderCompiler; set SPVLD_DXC to the path of its libdxcompiler";

/// Why DXC could not be loaded, or made nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no such library, or it is not DXC.
    #[error("cannot load DXC: {reason}. {WHERE_TO_GET}")]
    #[non_exhaustive]
    NotFound {
        /// What was tried.
        path: PathBuf,
        /// What the system said.
        reason: String,
    },
    /// The library has no linker, or lays out its interfaces in the old way.
    #[error("the DXC in {path:?} is too old to link. {WHERE_TO_GET}")]
    #[non_exhaustive]
    TooOld {
        /// The library.
        path: PathBuf,
    },
    /// An input of a link is damaged, or is a finished shader or something else.
    #[error("DXC cannot load {name:?} as a DXIL library (one compiled with -T lib_6_3 or later)")]
    #[non_exhaustive]
    NotALibrary {
        /// The name that came with the input.
        name: String,
    },
    /// DXC found errors in the source or in the link.
    #[error("{}", messages.trim_end())]
    #[non_exhaustive]
    Rejected {
        /// DXC's messages, as it wrote them. They can quote the input.
        messages: String,
    },
    /// The request cannot be put to DXC.
    #[error("{0}")]
    Invalid(String),
    /// DXC failed without a message.
    #[error("DXC's {call} failed with HRESULT {status:#010x}")]
    #[non_exhaustive]
    Call {
        /// The method that failed.
        call: &'static str,
        /// What it returned.
        status: i32,
    },
}
