//! One dispatch of a case, and the values that it must leave.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use spvld_device::{Buffer, Dispatch};

use crate::support::drivers::{self, Driver};
use crate::support::spirv;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobApi {
    Vulkan,
    Opencl,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Job {
    pub api: JobApi,
    entry: String,
    groups: Option<[u32; 3]>,
    global: Option<u32>,
    local: Option<u32>,
    reqd: Option<[u32; 3]>,
    #[serde(default)]
    spec: BTreeMap<String, u32>,
    #[serde(default)]
    push: Vec<u32>,
    tol: Option<f64>,
    buffers: Vec<JobBuffer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JobBuffer {
    #[serde(default)]
    set: u32,
    binding: Option<u32>,
    #[serde(default)]
    uniform: bool,
    #[serde(rename = "type")]
    element: Element,
    /// An `f64` holds every value of every element type exactly.
    init: Vec<f64>,
    expect: Option<Vec<f64>>,
}

impl Job {
    pub fn check(&self, module: &Path, opencl: Driver) {
        let driver = if self.api == JobApi::Vulkan { Driver::Lavapipe } else { opencl };
        let output = drivers::run(driver, &self.dispatch(module));
        if let Some(want) = self.reqd {
            let got = output.required_work_group_size.unwrap_or_default();
            assert_eq!(got, want, "the work-group size that {} requires", self.entry);
        }
        assert_eq!(output.buffers.len(), self.buffers.len());
        for (index, (buffer, words)) in self.buffers.iter().zip(&output.buffers).enumerate() {
            let got: Vec<_> = words.iter().map(|&word| buffer.element.decode(word)).collect();
            let want = buffer.expect.as_ref().unwrap_or(&buffer.init);
            let same = |(&got, &want): (&f64, &f64)| match buffer.element {
                Element::F32 => close(got, want, self.tol.unwrap_or(1e-6)),
                Element::U32 | Element::I32 => got == want,
            };
            assert!(
                got.len() == want.len() && got.iter().zip(want).all(same),
                "{} left {got:?} in buffer {index}, not {want:?}",
                self.entry
            );
        }
    }

    fn dispatch(&self, module: &Path) -> Dispatch {
        let mut dispatch = Dispatch::new(spirv::words(module), &self.entry)
            .groups(self.groups.unwrap_or([1; 3]))
            .push_constants(self.push.clone());
        if let Some(size) = self.global {
            dispatch = dispatch.global_size([size, 1, 1]);
        }
        if let Some(size) = self.local {
            dispatch = dispatch.local_size([size, 1, 1]);
        }
        for (id, &value) in &self.spec {
            dispatch = dispatch.spec_constant(id.parse().expect("a SpecId is a number"), value);
        }
        self.buffers.iter().map(JobBuffer::initial).fold(dispatch, Dispatch::buffer)
    }
}

impl JobBuffer {
    fn initial(&self) -> Buffer {
        let words = self.init.iter().map(|&value| self.element.encode(value)).collect();
        match self.binding {
            Some(binding) if self.uniform => Buffer::uniform(self.set, binding, words),
            Some(binding) => Buffer::storage(self.set, binding, words),
            None => Buffer::argument(words),
        }
    }
}

/// The relative tolerance would let an infinity match anything.
fn close(got: f64, want: f64, absolute: f64) -> bool {
    got.is_finite() && (got - want).abs() <= absolute.max(1e-5 * got.abs().max(want.abs()))
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Element {
    U32,
    I32,
    F32,
}

impl Element {
    fn encode(self, value: f64) -> u32 {
        let word = match self {
            Element::F32 => return (value as f32).to_bits(),
            Element::U32 => value as u32,
            Element::I32 => (value as i32).cast_unsigned(),
        };
        assert!(self.decode(word) == value, "{value} does not fit the buffer's type");
        word
    }

    fn decode(self, word: u32) -> f64 {
        match self {
            Element::U32 => word.into(),
            Element::I32 => word.cast_signed().into(),
            Element::F32 => f32::from_bits(word).into(),
        }
    }
}
