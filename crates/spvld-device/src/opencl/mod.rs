//! OpenCL: finds the devices and runs a kernel on one.

mod api;

use std::ffi::CString;
use std::ptr::null;

use spvld::spirv::{AddressingModel, Capability};

use self::api::{Functions, Handle, Owned, check};
use crate::module::Module;
use crate::{Backend, Device, Dispatch, Error, Output};

/// The capabilities that a device has only with an extension.
const OPTIONAL_CAPABILITIES: [(Capability, &str); 3] = [
    (Capability::Float64, "cl_khr_fp64"),
    (Capability::Float16, "cl_khr_fp16"),
    (Capability::Int64Atomics, "cl_khr_int64_base_atomics"),
];

pub(crate) fn devices() -> Result<Vec<Device>, Error> {
    let cl = api::functions()?;
    let mut devices = Vec::new();
    // SAFETY: `api::list` and `api::text` pass places of the sizes that they name.
    unsafe {
        for platform in api::list(|len, to, count| (cl.clGetPlatformIDs)(len, to, count)) {
            let platform_name = api::text(|len, to, size| {
                (cl.clGetPlatformInfo)(platform, api::PLATFORM_NAME, len, to, size)
            });
            let handles = api::list(|len, to, count| {
                (cl.clGetDeviceIDs)(platform, api::DEVICE_TYPE_ALL, len, to, count)
            });
            for handle in handles {
                let id = DeviceId { cl, handle };
                devices.push(Device {
                    name: id.text(api::DEVICE_NAME),
                    driver: format!("{platform_name} {}", id.text(api::DRIVER_VERSION)),
                    is_gpu: id.number::<u64>(api::DEVICE_TYPE)? & api::DEVICE_TYPE_GPU != 0,
                    usable: id.takes_spirv(),
                    backend: Backend::OpenCl(id),
                });
            }
        }
    }
    Ok(devices)
}

pub(crate) struct DeviceId {
    cl: &'static Functions,
    handle: Handle,
}

impl DeviceId {
    fn text(&self, query: u32) -> String {
        // SAFETY: the handle is a device, and `api::text` passes a place of the size that it names.
        api::text(|len, to, size| unsafe {
            (self.cl.clGetDeviceInfo)(self.handle, query, len, to, size)
        })
    }

    fn number<T: Default + Into<u64>>(&self, query: u32) -> Result<T, Error> {
        // SAFETY: as in `text`; any bytes make an integer.
        api::value("clGetDeviceInfo", |len, to, size| unsafe {
            (self.cl.clGetDeviceInfo)(self.handle, query, len, to, size)
        })
    }

    fn takes_spirv(&self) -> bool {
        self.text(api::DEVICE_IL_VERSION).contains("SPIR-V")
    }

    pub fn run(&self, module: &Module, dispatch: &Dispatch) -> Result<Output, Error> {
        self.check_module(module)?;
        check_arguments(module, dispatch)?;
        self.with_kernel(module, &dispatch.module, &dispatch.entry, |context, kernel| {
            let range = self.range(kernel, dispatch)?;
            let buffers = self.launch(context, kernel, &range, dispatch)?;
            let required_work_group_size = range.required.map(|size| size.map(|side| side as u32));
            Ok(Output { buffers, required_work_group_size, ..Output::default() })
        })
    }

    pub fn build_kernel(&self, module: &Module, words: &[u32], entry: &str) -> Result<(), Error> {
        self.check_module(module)?;
        self.with_kernel(module, words, entry, |_, _| Ok(()))
    }

    /// Builds the program, and gives `work` its context and its kernel `entry`.
    fn with_kernel<T>(
        &self,
        module: &Module,
        words: &[u32],
        entry: &str,
        work: impl FnOnce(&Owned, &Owned) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let cl = self.cl;
        // SAFETY: the handle is a device, and the list of devices is one long.
        let context = Owned::new("clCreateContext", cl.clReleaseContext, |status| unsafe {
            (cl.clCreateContext)(null(), 1, &self.handle, null(), null(), status)
        })?;
        let program = self
            .build(&context, words)
            .map_err(|error| self.unadvertised(module).map_or(error, Error::Unsupported))?;
        let name = CString::new(entry).map_err(|e| Error::Invalid(e.to_string()))?;
        // SAFETY: the program is built, and the name outlives the call.
        let kernel = Owned::new("clCreateKernel", cl.clReleaseKernel, |status| unsafe {
            (cl.clCreateKernel)(program.handle, name.as_ptr(), status)
        })?;
        work(&context, &kernel)
    }

    fn check_module(&self, module: &Module) -> Result<(), Error> {
        if !self.takes_spirv() {
            return Err(Error::Unsupported(
                "the OpenCL driver does not take SPIR-V; Intel's and conda-forge's pocl-cpu do"
                    .into(),
            ));
        }
        let has = self.number::<u32>(api::DEVICE_ADDRESS_BITS)?;
        let needs = if module.addressing == AddressingModel::Physical32 { 32 } else { 64 };
        if has != needs {
            let reason = format!("the module has {needs}-bit addresses and the device {has}-bit");
            return Err(Error::Unsupported(reason));
        }
        Ok(())
    }

    /// Something in the module that the device does not advertise. Drivers build more than they
    /// advertise, so this only explains a build that has failed.
    fn unadvertised(&self, module: &Module) -> Option<String> {
        let version = module.version;
        let versions = self.text(api::DEVICE_IL_VERSION);
        let newest =
            versions.split_whitespace().filter_map(|name| name.strip_prefix("SPIR-V_")).max()?;
        if *format!("{version}") > *newest {
            return Some(format!("the module is SPIR-V {version}; the device takes {newest}"));
        }
        let extensions = self.text(api::DEVICE_EXTENSIONS);
        let has = |extension| extensions.split_whitespace().any(|name| name == extension);
        let (capability, extension) = OPTIONAL_CAPABILITIES
            .into_iter()
            .find(|&(capability, extension)| module.declares(capability) && !has(extension))?;
        Some(format!("capability {capability:?} needs {extension}, which the device lacks"))
    }

    fn build(&self, context: &Owned, words: &[u32]) -> Result<Owned, Error> {
        let cl = self.cl;
        // SAFETY: the handles are alive, and each pointer comes with its true size.
        unsafe {
            let program = Owned::new("clCreateProgramWithIL", cl.clReleaseProgram, |status| {
                let size = size_of_val(words);
                (cl.clCreateProgramWithIL)(context.handle, words.as_ptr().cast(), size, status)
            })?;
            let status =
                (cl.clBuildProgram)(program.handle, 1, &self.handle, c"".as_ptr(), null(), null());
            let mut built = check("clBuildProgram", status);
            if let Err(Error::Driver { log, .. }) = &mut built {
                *log = api::text(|len, to, size| {
                    let query = api::PROGRAM_BUILD_LOG;
                    (cl.clGetProgramBuildInfo)(program.handle, self.handle, query, len, to, size)
                });
            }
            built.map(|()| program)
        }
    }

    fn kernel_sizes<const N: usize>(&self, kernel: &Owned, query: u32) -> Result<[usize; N], Error>
    where
        [usize; N]: Default,
    {
        // SAFETY: the handles are alive, and `api::value` passes a place of the size that it names.
        api::value("clGetKernelWorkGroupInfo", |len, to, size| unsafe {
            (self.cl.clGetKernelWorkGroupInfo)(kernel.handle, self.handle, query, len, to, size)
        })
    }

    fn range(&self, kernel: &Owned, dispatch: &Dispatch) -> Result<Range, Error> {
        let widen = |size: [u32; 3]| size.map(|side| side as usize);
        let required = self.kernel_sizes(kernel, api::KERNEL_COMPILE_WORK_GROUP_SIZE)?;
        let required = (required != [0; 3]).then_some(required);
        let mut local = dispatch.local_size.map(widen).or(required);
        let global = dispatch.global_size.map(widen).unwrap_or_else(|| {
            let local = local.get_or_insert([1; 3]);
            std::array::from_fn(|axis| local[axis].saturating_mul(dispatch.groups[axis] as usize))
        });
        let [limit] = self.kernel_sizes(kernel, api::KERNEL_WORK_GROUP_SIZE)?;
        let items = local.into_iter().flatten().fold(1, usize::saturating_mul);
        if items > limit {
            let reason = format!("the device's work-groups hold {limit} work-items, not {items}");
            return Err(Error::Unsupported(reason));
        }
        Ok(Range { global, local, required })
    }

    fn launch(
        &self,
        context: &Owned,
        kernel: &Owned,
        range: &Range,
        dispatch: &Dispatch,
    ) -> Result<Vec<Vec<u32>>, Error> {
        let cl = self.cl;
        let dimensions = range.global.iter().rposition(|&side| side > 1).unwrap_or(0) as u32 + 1;
        // SAFETY: the handles are alive, each pointer comes with its true size, the kernel's
        // parameters are all buffers, and the reads block until the words have arrived.
        unsafe {
            let queue = Owned::new("clCreateCommandQueue", cl.clReleaseCommandQueue, |status| {
                (cl.clCreateCommandQueueWithProperties)(context.handle, self.handle, null(), status)
            })?;
            let mut memories = Vec::new();
            for (index, buffer) in (0..).zip(&dispatch.buffers) {
                let (words, size) = (buffer.words.as_ptr().cast(), size_of_val(&*buffer.words));
                let flags = api::MEM_READ_WRITE | api::MEM_COPY_HOST_PTR;
                let memory = Owned::new("clCreateBuffer", cl.clReleaseMemObject, |status| {
                    (cl.clCreateBuffer)(context.handle, flags, size, words, status)
                })?;
                let argument = (&raw const memory.handle).cast();
                let status =
                    (cl.clSetKernelArg)(kernel.handle, index, size_of::<Handle>(), argument);
                check("clSetKernelArg", status)?;
                memories.push(memory);
            }
            let status = (cl.clEnqueueNDRangeKernel)(
                queue.handle,
                kernel.handle,
                dimensions,
                null(),
                range.global.as_ptr(),
                range.local.as_ref().map_or(null(), |local| local.as_ptr()),
                0,
                null(),
                null(),
            );
            check("clEnqueueNDRangeKernel", status)?;
            check("clFinish", (cl.clFinish)(queue.handle))?;
            let read = |(memory, buffer): (&Owned, &crate::Buffer)| {
                let mut words = vec![0_u32; buffer.words.len()];
                let (size, to) = (size_of_val(&*words), words.as_mut_ptr().cast());
                let (queue, from, blocking) = (queue.handle, memory.handle, 1);
                let status =
                    (cl.clEnqueueReadBuffer)(queue, from, blocking, 0, size, to, 0, null(), null());
                check("clEnqueueReadBuffer", status).map(|()| words)
            };
            memories.iter().zip(&dispatch.buffers).map(read).collect()
        }
    }
}

/// Sizes in work-items.
struct Range {
    global: [usize; 3],
    local: Option<[usize; 3]>,
    required: Option<[usize; 3]>,
}

/// A driver would take a buffer's handle for a 64-bit integer or an image without complaint.
fn check_arguments(module: &Module, dispatch: &Dispatch) -> Result<(), Error> {
    let (parameters, given) = (&module.buffer_parameters, dispatch.buffers.len());
    if given > parameters.len() {
        let reason = format!("the kernel takes {} arguments, not {given}", parameters.len());
        return Err(Error::Invalid(reason));
    }
    let reason = match parameters.iter().position(|&is_buffer| !is_buffer) {
        Some(index) => format!("the kernel's argument {index} is not a buffer"),
        None if given < parameters.len() => format!("the kernel's argument {given} is not bound"),
        None => return Ok(()),
    };
    Err(Error::Unsupported(reason))
}
