//! Many ids in few words.

use wtk_model::words;

/// The ids with each run of three or more as a range: `K4-K60, K63`.
pub(super) fn ranges(ids: &[&str]) -> String {
    words::list(ids.chunk_by(|id, next| follows(id, next)).map(|run| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        few => words::list(few),
    }))
}

/// Whether `next` is the id after `id`, as `K10` is after `K9`.
fn follows(id: &str, next: &str) -> bool {
    let parts = |id| {
        let prefix = str::trim_end_matches(id, |c: char| c.is_ascii_digit());
        Some((prefix, id[prefix.len()..].parse::<u64>().ok()?))
    };
    parts(id)
        .is_some_and(|(prefix, number)| parts(next) == number.checked_add(1).map(|it| (prefix, it)))
}
