//! Work on many tasks at once.

use rayon::prelude::*;

/// With fewer items than this, starting threads costs more than it saves.
const ITEMS_FOR_THREADS: usize = 16;

/// Calls `work` for every item, and keeps their order.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    if items.len() < ITEMS_FOR_THREADS {
        items.into_iter().map(work).collect()
    } else {
        map_slow(items, work)
    }
}

/// The same for work that starts a process, where threads pay from the second item on.
pub fn map_slow<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    items.into_par_iter().map(work).collect()
}
