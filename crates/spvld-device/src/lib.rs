//! Runs one compute dispatch of a SPIR-V module on a Vulkan or OpenCL driver, or one draw on Vulkan.
//!
//! This crate is internal to spvld, and any release may change it.
//!
//! Both APIs are loaded at run time, so a program that uses this crate starts on a machine with
//! neither.
//!
//! ```no_run
//! use spvld_device::{Api, Buffer, Dispatch};
//!
//! # let module: Vec<u32> = Vec::new();
//! let dispatch = Dispatch::new(module, "main").buffer(Buffer::storage(0, 0, vec![0; 4]));
//! let output = spvld_device::devices(Api::Vulkan)?[0].run(&dispatch)?;
//! println!("{:?}", output.buffers[0]);
//! # Ok::<(), spvld_device::Error>(())
//! ```
//!
//! A driver trusts its input: an invalid module can crash the process, and an endless loop never
//! returns. To survive either, run the dispatch in a child process. [`Dispatch`], [`Output`] and
//! [`Error`] are serialisable for that, between processes of one build.

#![allow(unsafe_code)]

mod dispatch;
mod drawing;
mod error;
mod image;
mod layout;
mod module;
mod opencl;
mod vulkan;

use std::fmt;

use serde::{Deserialize, Serialize};
use spvld::spirv::ExecutionModel;

use self::module::Module;

pub use dispatch::{Buffer, Dispatch, Output, Slot};
pub use drawing::{Attribute, Colour, Drawing, Shader, Source, Stage};
pub use error::Error;
pub use image::{Channel, Format, Handle, Image, Sampler, Shape};
pub use layout::{Layout, LayoutBinding, PushRange};

/// A client API of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Api {
    /// Runs `GLCompute` entry points, and draws with those of the graphics stages.
    Vulkan,
    /// Runs `Kernel` entry points.
    OpenCl,
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Api::Vulkan => "Vulkan",
            Api::OpenCl => "OpenCL",
        })
    }
}

/// Lists the devices of one API, of which there is at least one.
///
/// Those that take SPIR-V come first, and GPUs first among them, so the first is a good default.
///
/// # Errors
///
/// [`Error::NoDriver`] if the API's loader is missing or finds no device.
pub fn devices(api: Api) -> Result<Vec<Device>, Error> {
    let mut devices = match api {
        Api::Vulkan => vulkan::devices()?,
        Api::OpenCl => opencl::devices()?,
    };
    if devices.is_empty() {
        return Err(Error::no_driver(api, "the loader found no device"));
    }
    devices.sort_by_key(|device| (!device.usable, !device.is_gpu));
    Ok(devices)
}

/// A device that a driver offers.
pub struct Device {
    name: String,
    driver: String,
    is_gpu: bool,
    /// Whether it can run any module at all.
    usable: bool,
    backend: Backend,
}

enum Backend {
    Vulkan(Box<vulkan::PhysicalDevice>),
    OpenCl(opencl::DeviceId),
}

impl Device {
    /// The API that the device belongs to.
    pub fn api(&self) -> Api {
        match self.backend {
            Backend::Vulkan(_) => Api::Vulkan,
            Backend::OpenCl(_) => Api::OpenCl,
        }
    }

    /// The name that the driver gives the device.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The driver's name and version.
    pub fn driver(&self) -> &str {
        &self.driver
    }

    /// Runs the dispatch, waits for it and returns the buffers. The module must be valid.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] if the module needs something that the device or the dispatch lacks,
    /// [`Error::Invalid`] if no device could run the dispatch, and [`Error::Driver`] if the driver
    /// reports a failure.
    pub fn run(&self, dispatch: &Dispatch) -> Result<Output, Error> {
        dispatch.check(self.api())?;
        match &self.backend {
            Backend::Vulkan(device) => device.run(dispatch),
            Backend::OpenCl(device) => {
                let kernel =
                    Module::read(&dispatch.module, &dispatch.entry, ExecutionModel::Kernel)?;
                device.run(&kernel, dispatch)
            }
        }
    }

    /// Has an OpenCL driver build the module and create its kernel `entry`, which is not run.
    ///
    /// # Errors
    ///
    /// As for [`Device::run`]. A Vulkan device gives [`Error::Invalid`].
    pub fn build_kernel(&self, module: &[u32], entry: &str) -> Result<(), Error> {
        let Backend::OpenCl(device) = &self.backend else {
            return Err(Error::Invalid("only an OpenCL device builds kernels".into()));
        };
        device.build_kernel(&Module::read(module, entry, ExecutionModel::Kernel)?, module, entry)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} device {:?} ({:?})", self.api(), self.name, self.driver)
    }
}
