//! Owns the strings, structs and arrays that a result shows to C.

use std::{
    any::Any,
    ffi::{CString, c_char},
    ptr,
};

/// Each pointer that it gives is valid until it is dropped, wherever it has moved.
#[derive(Default)]
pub(crate) struct Store(Vec<Box<dyn Any>>);

/// A quoted line of an input can hold a NUL, which would end the string early.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

impl Store {
    pub fn array<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        let start = items.as_ptr();
        self.0.push(Box::new(items));
        start
    }

    pub fn one<T: 'static>(&mut self, item: T) -> *const T {
        self.array(vec![item])
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        self.array(c_string(text).into_bytes_with_nul()).cast()
    }

    pub fn text_or_null(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.text(text))
    }

    /// An array of pointers, so that later versions can make its structs longer. A NULL ends it.
    pub fn list<T, C: 'static>(
        &mut self,
        items: &[T],
        convert: impl Fn(&mut Self, &T) -> *const C,
    ) -> *const *const C {
        let pointers = items.iter().map(|item| convert(self, item)).chain([ptr::null()]).collect();
        self.array(pointers)
    }

    pub fn texts(&mut self, texts: &[String]) -> *const *const c_char {
        self.list(texts, |store, text| store.text(text))
    }
}
