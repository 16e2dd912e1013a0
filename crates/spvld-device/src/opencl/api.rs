//! The few functions and constants of OpenCL that a dispatch needs.

use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::OnceLock;

use libloading::Library;

use crate::{Api, Error};

pub(super) type Handle = *mut c_void;
type Status = i32;
/// For callbacks, properties and events, none of which are used.
type Unused = *const c_void;

pub(super) const DEVICE_TYPE_GPU: u64 = 1 << 2;
pub(super) const DEVICE_TYPE_ALL: u64 = 0xffff_ffff;
pub(super) const MEM_READ_WRITE: u64 = 1;
pub(super) const MEM_COPY_HOST_PTR: u64 = 1 << 5;
pub(super) const PLATFORM_NAME: u32 = 0x0902;
pub(super) const DEVICE_TYPE: u32 = 0x1000;
pub(super) const DEVICE_ADDRESS_BITS: u32 = 0x100d;
pub(super) const DEVICE_NAME: u32 = 0x102b;
pub(super) const DRIVER_VERSION: u32 = 0x102d;
pub(super) const DEVICE_EXTENSIONS: u32 = 0x1030;
pub(super) const DEVICE_IL_VERSION: u32 = 0x105b;
pub(super) const PROGRAM_BUILD_LOG: u32 = 0x1183;
pub(super) const KERNEL_WORK_GROUP_SIZE: u32 = 0x11b0;
pub(super) const KERNEL_COMPILE_WORK_GROUP_SIZE: u32 = 0x11b1;

/// Apple's own framework stops at OpenCL 1.2, which takes no SPIR-V, so Khronos's loader is needed.
const LOADER: &str = if cfg!(windows) {
    "OpenCL.dll"
} else if cfg!(target_vendor = "apple") {
    "libOpenCL.1.dylib"
} else {
    "libOpenCL.so.1"
};

macro_rules! functions {
    ($($name:ident($($parameter:ty),*) -> $result:ty;)*) => {
        #[allow(non_snake_case)]
        pub(super) struct Functions {
            $(pub $name: unsafe extern "system" fn($($parameter),*) -> $result,)*
            _library: Library,
        }

        fn load() -> Result<Functions, libloading::Error> {
            // SAFETY: this is the system's OpenCL loader, the signatures are the specification's,
            // and the library lives as long as the pointers into it.
            unsafe {
                let library = Library::new(LOADER)?;
                Ok(Functions {
                    $($name: *library.get(stringify!($name).as_bytes())?,)*
                    _library: library,
                })
            }
        }
    };
}

functions! {
    clGetPlatformIDs(u32, *mut Handle, *mut u32) -> Status;
    clGetPlatformInfo(Handle, u32, usize, *mut c_void, *mut usize) -> Status;
    clGetDeviceIDs(Handle, u64, u32, *mut Handle, *mut u32) -> Status;
    clGetDeviceInfo(Handle, u32, usize, *mut c_void, *mut usize) -> Status;
    clCreateContext(Unused, u32, *const Handle, Unused, Unused, *mut Status) -> Handle;
    clCreateCommandQueueWithProperties(Handle, Handle, Unused, *mut Status) -> Handle;
    clCreateProgramWithIL(Handle, *const c_void, usize, *mut Status) -> Handle;
    clBuildProgram(Handle, u32, *const Handle, *const c_char, Unused, Unused) -> Status;
    clGetProgramBuildInfo(Handle, Handle, u32, usize, *mut c_void, *mut usize) -> Status;
    clCreateKernel(Handle, *const c_char, *mut Status) -> Handle;
    clGetKernelWorkGroupInfo(Handle, Handle, u32, usize, *mut c_void, *mut usize) -> Status;
    clCreateBuffer(Handle, u64, usize, *const c_void, *mut Status) -> Handle;
    clSetKernelArg(Handle, u32, usize, *const c_void) -> Status;
    clEnqueueNDRangeKernel(
        Handle, Handle, u32, *const usize, *const usize, *const usize, u32, Unused, Unused
    ) -> Status;
    clEnqueueReadBuffer(Handle, Handle, u32, usize, usize, *mut c_void, u32, Unused, Unused) -> Status;
    clFinish(Handle) -> Status;
    clReleaseMemObject(Handle) -> Status;
    clReleaseKernel(Handle) -> Status;
    clReleaseProgram(Handle) -> Status;
    clReleaseCommandQueue(Handle) -> Status;
    clReleaseContext(Handle) -> Status;
}

/// The loader stays loaded, since drivers keep threads running in it.
pub(super) fn functions() -> Result<&'static Functions, Error> {
    static LOADED: OnceLock<Result<Functions, libloading::Error>> = OnceLock::new();
    LOADED.get_or_init(load).as_ref().map_err(|error| Error::no_driver(Api::OpenCl, error))
}

pub(super) fn check(call: &str, status: Status) -> Result<(), Error> {
    let name = match status {
        0 => return Ok(()),
        -2 => "CL_DEVICE_NOT_AVAILABLE",
        -3 => "CL_COMPILER_NOT_AVAILABLE",
        -4 => "CL_MEM_OBJECT_ALLOCATION_FAILURE",
        -5 => "CL_OUT_OF_RESOURCES",
        -6 => "CL_OUT_OF_HOST_MEMORY",
        -11 => "CL_BUILD_PROGRAM_FAILURE",
        -30 => "CL_INVALID_VALUE",
        -46 => "CL_INVALID_KERNEL_NAME",
        -54 => "CL_INVALID_WORK_GROUP_SIZE",
        -59 => "CL_INVALID_OPERATION",
        -1001 => "CL_PLATFORM_NOT_FOUND_KHR",
        _ => return Err(Error::driver(call, format!("error {status}"))),
    };
    Err(Error::driver(call, name.to_owned()))
}

/// Runs a `clGet*Info` for a string. `get` takes the size, the place and where to put the size.
/// The string is empty if the driver does not know the query.
pub(super) fn text(get: impl Fn(usize, *mut c_void, *mut usize) -> Status) -> String {
    let mut size = 0;
    get(0, ptr::null_mut(), &mut size);
    let mut bytes = vec![0_u8; size];
    get(size, bytes.as_mut_ptr().cast(), ptr::null_mut());
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').trim().to_owned()
}

/// Runs a `clGet*Info` for a value of a fixed size.
pub(super) fn value<T: Default>(
    call: &str,
    get: impl FnOnce(usize, *mut c_void, *mut usize) -> Status,
) -> Result<T, Error> {
    let mut value = T::default();
    check(call, get(size_of::<T>(), (&raw mut value).cast(), ptr::null_mut()))?;
    Ok(value)
}

/// Runs a `clGet*IDs`, which fails when there is nothing to list.
pub(super) fn list(get: impl Fn(u32, *mut Handle, *mut u32) -> Status) -> Vec<Handle> {
    let mut count = 0;
    get(0, ptr::null_mut(), &mut count);
    let mut handles = vec![ptr::null_mut(); count as usize];
    if get(count, handles.as_mut_ptr(), ptr::null_mut()) == 0 { handles } else { Vec::new() }
}

/// An object that is released when dropped.
pub(super) struct Owned {
    pub handle: Handle,
    release: unsafe extern "system" fn(Handle) -> Status,
}

impl Owned {
    /// `release` must be the function for the kind of object that `create` makes.
    pub fn new(
        call: &str,
        release: unsafe extern "system" fn(Handle) -> Status,
        create: impl FnOnce(*mut Status) -> Handle,
    ) -> Result<Self, Error> {
        let mut status = 0;
        let handle = create(&mut status);
        check(call, status)?;
        Ok(Owned { handle, release })
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: this gives up the one reference that creation gave.
        unsafe { (self.release)(self.handle) };
    }
}
