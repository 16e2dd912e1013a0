//! What links keep for each other.

use std::{
    any::Any,
    fmt,
    hash::{Hash, Hasher},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

/// Remembers optimised functions, so that links of different callers against one library optimise
/// that library's code once. Its clones are the same cache, and any number of threads can use it at
/// once. It holds at most about 64 MB, and changes no output.
///
/// ```
/// # let main = spvld::Input::new("main", include_str!("../../doc/main.spvasm"))?;
/// # let library = spvld::Input::new("scale", include_str!("../../doc/scale.spvasm"))?;
/// let (cache, mut options) = (spvld::Cache::new(), spvld::Options::default());
/// (options.optimise, options.cache) = (true, Some(cache.clone()));
/// for caller in [main.clone(), main] {
///     spvld::link(&[caller, library.clone()], &options)?;
/// }
/// assert_eq!(cache.reuses(), 1);
/// # Ok::<(), spvld::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Cache(Arc<Parts>);

#[derive(Default)]
struct Parts {
    /// The optimiser's, whose types lie in a layer above the options.
    contents: OnceLock<Box<dyn Any + Send + Sync>>,
    reuses: AtomicUsize,
}

impl Cache {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// How often a link has taken a function from it.
    pub fn reuses(&self) -> usize {
        self.0.reuses.load(Ordering::Relaxed)
    }

    pub(crate) fn count_reuse(&self) {
        self.0.reuses.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn contents<T: Any + Default + Send + Sync>(&self) -> Option<&T> {
        self.0.contents.get_or_init(|| Box::new(T::default())).downcast_ref()
    }
}

// A panic cannot leave it half changed, and `Options` has always had these.
impl std::panic::UnwindSafe for Cache {}
impl std::panic::RefUnwindSafe for Cache {}

impl PartialEq for Cache {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Cache {}

impl Hash for Cache {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").field("reuses", &self.reuses()).finish_non_exhaustive()
    }
}
