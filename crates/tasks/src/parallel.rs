//! Work on many tasks at once.

use rayon::prelude::*;

/// With fewer items than this, starting threads costs more than it saves.
const ITEMS_FOR_THREADS: usize = 16;

/// Calls `work` for every item, and keeps their order.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    if items.len() < ITEMS_FOR_THREADS {
        items.into_iter().map(work).collect()
    } else {
        items.into_par_iter().map(work).collect()
    }
}
