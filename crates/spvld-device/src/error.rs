//! Why a dispatch did not run.

use serde::{Deserialize, Serialize};

use crate::Api;

/// Why there is no device, or why a dispatch gave no result.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The API's loader is missing or has no driver. The message says what to install.
    #[error("no {api} driver: {reason}; install {}", what_to_install(*api))]
    #[non_exhaustive]
    NoDriver {
        /// The API that was asked for.
        api: Api,
        /// What went wrong while looking.
        reason: String,
    },
    /// The module needs something that this device lacks or that the dispatch does not bind.
    /// Nothing ran, and nothing is known to be wrong with the module: a test is skipped.
    #[error("{0}")]
    Unsupported(String),
    /// No device could run the dispatch: the words are not SPIR-V, the entry point does not exist,
    /// or the buffers contradict each other.
    #[error("{0}")]
    Invalid(String),
    /// The driver reported a failure.
    #[error("{call} failed with {status}{}{log}", if log.is_empty() { "" } else { ":\n" })]
    #[non_exhaustive]
    Driver {
        /// The API function that failed.
        call: String,
        /// What it returned.
        status: String,
        /// OpenCL's build log. Vulkan has none.
        log: String,
    },
}

impl Error {
    pub(crate) fn no_driver(api: Api, reason: impl ToString) -> Self {
        Error::NoDriver { api, reason: reason.to_string() }
    }

    pub(crate) fn driver(call: &str, status: String) -> Self {
        Error::Driver { call: call.to_owned(), status, log: String::new() }
    }
}

fn what_to_install(api: Api) -> &'static str {
    match api {
        Api::Vulkan => {
            "the Vulkan loader (Debian: libvulkan1) and your GPU's driver, or lavapipe, which runs \
             on the CPU (Debian: mesa-vulkan-drivers; conda-forge: mesa-lavapipe)"
        }
        Api::OpenCl => {
            "an OpenCL loader (Debian: ocl-icd-libopencl1) and a driver that takes SPIR-V, such as \
             Intel's, or PoCL, which runs on the CPU (conda-forge: pocl-cpu)"
        }
    }
}
