//! The COM interfaces of `dxcapi.h` that are used, behind safe functions.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::ptr::{self, NonNull};
use std::slice;

use libloading::Library;

use self::includes::Includes;
use crate::{Error, Output};

type Status = i32;
type Raw = *mut c_void;

#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

const fn guid(id: u128) -> Guid {
    Guid((id >> 96) as u32, (id >> 80) as u16, (id >> 64) as u16, (id as u64).to_be_bytes())
}

const CLSID_COMPILER: Guid = guid(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
const CLSID_LINKER: Guid = guid(0xef6a8087_b0ea_4d56_9e45_d07e1a8b7806);
const CLSID_UTILS: Guid = guid(0x6245d6af_66e0_48fd_80b4_4d271796748c);
const IID_COMPILER3: Guid = guid(0x228b4687_5a6a_4730_900c_9702b2203f54);
const IID_LINKER: Guid = guid(0xf1b5be2a_62dd_4327_a1c2_42ac1e1e78e6);
const IID_OPERATION_RESULT: Guid = guid(0xcedb484a_d4e9_445a_b991_ca21ca157dc2);
const IID_UTILS: Guid = guid(0x4605c4cb_2019_492a_ada4_65f20bb7d67f);
const IID_VERSION_INFO: Guid = guid(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e);

/// The places of methods in their vtables, after the three of `IUnknown`.
mod slot {
    pub const RELEASE: usize = 2;
    pub const BLOB_GET_BUFFER_POINTER: usize = 3;
    pub const BLOB_GET_BUFFER_SIZE: usize = 4;
    pub const COMPILER_COMPILE: usize = 3;
    pub const INCLUDE_HANDLER_LOAD_SOURCE: usize = 3;
    pub const LINKER_REGISTER_LIBRARY: usize = 3;
    pub const LINKER_LINK: usize = 4;
    pub const RESULT_GET_STATUS: usize = 3;
    pub const RESULT_GET_RESULT: usize = 4;
    pub const RESULT_GET_ERROR_BUFFER: usize = 5;
    pub const UTILS_CREATE_BLOB: usize = 6;
    pub const UTILS_CREATE_DEFAULT_INCLUDE_HANDLER: usize = 9;
    pub const VERSION_INFO_GET_VERSION: usize = 3;
}

const CODE_PAGE_BINARY: u32 = 0;
/// For a source, this has DXC go by its byte-order mark, as the `dxc` command does.
const CODE_PAGE_UNKNOWN: u32 = 0;

#[repr(C)]
struct DxcBuffer {
    bytes: *const u8,
    size: usize,
    code_page: u32,
}

#[cfg(windows)]
type WideChar = u16;
#[cfg(not(windows))]
type WideChar = u32;

/// A string of `wchar_t` that ends in zero.
pub(crate) struct WideString(Vec<WideChar>);

impl WideString {
    pub fn new(text: &str) -> Result<Self, Error> {
        if text.contains('\0') {
            return Err(Error::Invalid(format!("{text:?} holds a zero byte")));
        }
        #[cfg(windows)]
        let units = text.encode_utf16();
        #[cfg(not(windows))]
        let units = text.chars().map(WideChar::from);
        Ok(WideString(units.chain([0]).collect()))
    }

    fn as_ptr(&self) -> *const WideChar {
        self.0.as_ptr()
    }
}

/// Calls a method. The caller vouches for the slot and for the types.
macro_rules! call {
    ($object:expr, $slot:ident($($argument:expr => $ty:ty),*) -> $result:ty) => {{
        let this = $object.raw();
        let vtable = *this.cast::<*const unsafe extern "system" fn(Raw, $($ty),*) -> $result>();
        (*vtable.add(slot::$slot))(this, $($argument),*)
    }};
}

// It uses the macro.
mod includes;

/// One reference to a COM object.
struct Object(NonNull<c_void>);

impl Object {
    /// Takes the object that `create` puts in its out parameter.
    fn new(call: &'static str, create: impl FnOnce(*mut Raw) -> Status) -> Result<Self, Error> {
        let mut raw = ptr::null_mut();
        let status = create(&mut raw);
        NonNull::new(raw).filter(|_| status >= 0).map(Object).ok_or(Error::Call { call, status })
    }

    fn raw(&self) -> Raw {
        self.0.as_ptr()
    }

    /// # Safety
    ///
    /// The object is an `IDxcBlob`.
    unsafe fn blob_bytes(&self) -> &[u8] {
        // SAFETY: a blob owns that many bytes there for as long as it lives.
        unsafe {
            let bytes = call!(self, BLOB_GET_BUFFER_POINTER() -> *const u8);
            let size = call!(self, BLOB_GET_BUFFER_SIZE() -> usize);
            if bytes.is_null() { &[] } else { slice::from_raw_parts(bytes, size) }
        }
    }

    /// # Safety
    ///
    /// The object is an `IDxcOperationResult`.
    unsafe fn output(&self, call: &'static str) -> Result<Output, Error> {
        // SAFETY: the slots and types are that interface's, and both of its buffers are blobs.
        unsafe {
            let errors = Object::new(
                "GetErrorBuffer",
                |out| call!(self, RESULT_GET_ERROR_BUFFER(out => *mut Raw) -> Status),
            );
            let messages = errors.as_ref().map_or(&[][..], |blob| blob.blob_bytes());
            let messages = String::from_utf8_lossy(messages).trim_end_matches('\0').to_owned();
            let mut status = -1;
            call!(self, RESULT_GET_STATUS(&mut status => *mut Status) -> Status);
            if status < 0 && messages.trim().is_empty() {
                return Err(Error::Call { call, status });
            } else if status < 0 {
                return Err(Error::Rejected { messages });
            }
            let blob = Object::new(
                "GetResult",
                |out| call!(self, RESULT_GET_RESULT(out => *mut Raw) -> Status),
            )?;
            Ok(Output { bytes: blob.blob_bytes().to_vec(), messages, included: Vec::new() })
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: every object is an `IUnknown`, and this gives up our one reference.
        unsafe { call!(self, RELEASE() -> u32) };
    }
}

/// `DxcCreateInstance`. Use nothing but [`Factory::version`] until that has returned a version.
pub(crate) struct Factory(unsafe extern "system" fn(&Guid, &Guid, *mut Raw) -> Status);

impl Factory {
    pub fn load(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: the user vouches for the library, and the signature is the header's. The library
        // is never unloaded, so the pointer stays valid.
        unsafe {
            let library = ManuallyDrop::new(Library::new(path)?);
            Ok(Factory(*library.get(b"DxcCreateInstance")?))
        }
    }

    fn create(&self, class: &Guid, interface: &Guid) -> Result<Object, Error> {
        // SAFETY: the pointers are valid during the call.
        Object::new("DxcCreateInstance", |out| unsafe { (self.0)(class, interface, out) })
    }

    /// `None` for a DXC that cannot be used.
    ///
    /// Old builds for Linux have two destructors after `IUnknown`'s methods, which moves all other
    /// slots. Most of them have no linker either, and are found out before any slot is called.
    pub fn version(&self) -> Option<(u32, u32)> {
        self.create(&CLSID_LINKER, &IID_LINKER).ok()?;
        let info = ManuallyDrop::new(self.create(&CLSID_COMPILER, &IID_VERSION_INFO).ok()?);
        let (mut major, mut minor) = (0, 0);
        // SAFETY: in the old layout this slot is the destructor that frees nothing. It ignores the
        // arguments and leaves `major` at 0, and the object is then never touched again.
        unsafe {
            call!(info, VERSION_INFO_GET_VERSION(&mut major => *mut u32, &mut minor => *mut u32) -> Status)
        };
        (major != 0).then(|| {
            drop(ManuallyDrop::into_inner(info));
            (major, minor)
        })
    }

    pub fn compile(&self, source: &[u8], arguments: &[WideString]) -> Result<Output, Error> {
        let compiler = self.create(&CLSID_COMPILER, &IID_COMPILER3)?;
        let utils = self.create(&CLSID_UTILS, &IID_UTILS)?;
        let source =
            DxcBuffer { bytes: source.as_ptr(), size: source.len(), code_page: CODE_PAGE_UNKNOWN };
        let arguments: Vec<_> = arguments.iter().map(WideString::as_ptr).collect();
        // SAFETY: the slots and types are those of `IDxcUtils` and `IDxcCompiler3`, and all that the
        // pointers refer to outlives the result.
        unsafe {
            let includes = Includes::new(Object::new(
                "CreateDefaultIncludeHandler",
                |out| call!(utils, UTILS_CREATE_DEFAULT_INCLUDE_HANDLER(out => *mut Raw) -> Status),
            )?);
            let result = Object::new("Compile", |out| {
                call!(compiler, COMPILER_COMPILE(
                    &source => *const DxcBuffer,
                    arguments.as_ptr() => *const *const WideChar,
                    arguments.len() as u32 => u32,
                    includes.raw() => Raw,
                    &IID_OPERATION_RESULT => *const Guid,
                    out => *mut Raw
                ) -> Status)
            })?;
            Ok(Output { included: includes.paths(), ..result.output("Compile")? })
        }
    }

    pub fn linker(&self) -> Result<Linker, Error> {
        Ok(Linker {
            linker: self.create(&CLSID_LINKER, &IID_LINKER)?,
            utils: self.create(&CLSID_UTILS, &IID_UTILS)?,
            libraries: Vec::new(),
        })
    }
}

pub(crate) struct Linker {
    linker: Object,
    utils: Object,
    libraries: Vec<(WideString, Object)>,
}

impl Linker {
    /// Returns whether DXC took the bytes as a library.
    pub fn register(&mut self, bytes: &[u8]) -> Result<bool, Error> {
        let Ok(size @ 1..) = u32::try_from(bytes.len()) else { return Ok(false) };
        // DXC refuses a repeated name, and writes the names into those of internal symbols.
        let name = WideString::new(&format!("lib{}", self.libraries.len()))?;
        // SAFETY: the slots and types are those of `IDxcUtils` and `IDxcLinker`; the blob is a copy.
        unsafe {
            let blob = Object::new("CreateBlob", |out| {
                call!(self.utils, UTILS_CREATE_BLOB(
                    bytes.as_ptr() => *const u8,
                    size => u32,
                    CODE_PAGE_BINARY => u32,
                    out => *mut Raw
                ) -> Status)
            })?;
            let status = call!(self.linker, LINKER_REGISTER_LIBRARY(
                name.as_ptr() => *const WideChar,
                blob.raw() => Raw
            ) -> Status);
            self.libraries.push((name, blob));
            Ok(status >= 0)
        }
    }

    pub fn link(self, entry: &WideString, profile: &WideString) -> Result<Output, Error> {
        let names: Vec<_> = self.libraries.iter().map(|(name, _)| name.as_ptr()).collect();
        // SAFETY: the slot and types are `IDxcLinker`'s, and the strings outlive the result.
        unsafe {
            let result = Object::new("Link", |out| {
                call!(self.linker, LINKER_LINK(
                    entry.as_ptr() => *const WideChar,
                    profile.as_ptr() => *const WideChar,
                    names.as_ptr() => *const *const WideChar,
                    names.len() as u32 => u32,
                    ptr::null() => *const *const WideChar,
                    0 => u32,
                    out => *mut Raw
                ) -> Status)
            })?;
            result.output("Link")
        }
    }
}
