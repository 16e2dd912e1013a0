//! An `IDxcIncludeHandler` that lets DXC's own read the files, and notes which ones it found.

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};
use std::{ptr, slice};

use super::{Guid, Object, Raw, Status, WideChar, slot};

const NO_INTERFACE: Status = 0x8000_4002_u32.cast_signed();

#[repr(C)]
struct Methods {
    query_interface: unsafe extern "system" fn(Raw, *const Guid, *mut Raw) -> Status,
    add_reference: extern "system" fn(Raw) -> u32,
    release: extern "system" fn(Raw) -> u32,
    load_source: unsafe extern "system" fn(Raw, *const WideChar, *mut Raw) -> Status,
}

static METHODS: Methods =
    Methods { query_interface, add_reference: uncounted, release: uncounted, load_source };

/// It counts no references, so it must outlive the call that gets it, and that call's result.
#[repr(C)]
pub(super) struct Includes {
    methods: &'static Methods,
    default: Object,
    paths: RefCell<Vec<PathBuf>>,
}

impl Includes {
    /// # Safety
    ///
    /// `default` is an `IDxcIncludeHandler`.
    pub unsafe fn new(default: Object) -> Self {
        Self { methods: &METHODS, default, paths: RefCell::default() }
    }

    pub fn raw(&self) -> Raw {
        ptr::from_ref(self).cast_mut().cast()
    }

    /// The files that were read, in order.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.paths.borrow().clone()
    }
}

unsafe extern "system" fn query_interface(_: Raw, _: *const Guid, out: *mut Raw) -> Status {
    // SAFETY: COM's callers pass a place for the result.
    unsafe { out.write(ptr::null_mut()) };
    NO_INTERFACE
}

extern "system" fn uncounted(_: Raw) -> u32 {
    1
}

unsafe extern "system" fn load_source(this: Raw, name: *const WideChar, out: *mut Raw) -> Status {
    // SAFETY: `this` is what `raw` gave, `name` ends in zero, and the default handler has this method.
    unsafe {
        let includes = &*this.cast::<Includes>();
        let status = call!(includes.default, INCLUDE_HANDLER_LOAD_SOURCE(name => *const WideChar, out => *mut Raw) -> Status);
        if status >= 0 && !out.read().is_null() {
            let length = (0..).take_while(|&at| *name.add(at) != 0).count();
            includes.paths.borrow_mut().push(path_of(slice::from_raw_parts(name, length)));
        }
        status
    }
}

/// Without the `./` that DXC puts before a relative path.
fn path_of(name: &[WideChar]) -> PathBuf {
    #[cfg(windows)]
    let name = String::from_utf16_lossy(name);
    #[cfg(not(windows))]
    let name: String = name.iter().copied().filter_map(char::from_u32).collect();
    Path::new(&name).components().filter(|&part| part != Component::CurDir).collect()
}
