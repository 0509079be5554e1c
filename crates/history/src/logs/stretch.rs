//! Goes through a stretch of a log's lines, on all cores if it is long.

use std::ops::Range;
use std::sync::mpsc;
use std::{io, thread};

use super::blocks::{Blocks, is_compressed};
use super::file::LogFile;

/// The bytes that one core takes at a time.
const PIECE: u64 = 2 << 20;
/// How much of a log's end is looked at first, and how fast that grows.
const FIRST_WINDOW: u64 = 32 << 10;
const GROWTH: u64 = 4;

impl LogFile {
    /// The offset at which it ends now. That of a compressed file is not known.
    pub(crate) fn end(&self) -> u64 {
        let plain = self.path.metadata().ok().filter(|_| !is_compressed(&self.path));
        plain.map_or(u64::MAX, |file| file.len())
    }

    /// Stretches that cover `whole` from its end to its start, each longer than the one before.
    pub(super) fn backwards(&self, whole: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let mut size = if is_compressed(&self.path) { u64::MAX } else { FIRST_WINDOW };
        let mut end = whole.end;
        std::iter::from_fn(move || {
            let stretch = end.saturating_sub(size).max(whole.start)..end;
            (end, size) = (stretch.start, size.saturating_mul(GROWTH));
            if stretch.is_empty() { None } else { Some(stretch) }
        })
    }

    /// Gives `visit` each line that starts at `start` or later, for as long as it returns true.
    /// A file that cannot be read to its end gives what it can.
    pub(super) fn lines_from(&self, start: u64, mut visit: impl FnMut(u64, &[u8]) -> bool) {
        let mut read = || -> io::Result<()> {
            let buffer = &mut Vec::new();
            let mut blocks = Blocks::open(&self.path, buffer)?;
            // The byte before tells whether a line starts here.
            blocks.seek(start.saturating_sub(1))?;
            while let Some(block) = blocks.read()? {
                let mut lines = block.lines().filter(|(offset, _)| *offset >= start);
                if !lines.all(|(offset, line)| visit(offset, line)) {
                    break;
                }
            }
            Ok(())
        };
        let _ = read();
    }

    /// Gives `take` what `pick` makes of each line that starts in `stretch`, in the log's order.
    pub(super) fn skim<T: Send>(
        &self,
        stretch: Range<u64>,
        pick: impl Fn(u64, &[u8]) -> Option<T> + Sync,
        mut take: impl FnMut(T),
    ) {
        let read = |Range { start, end }: Range<u64>, take: &mut dyn FnMut(T)| {
            self.lines_from(start, |offset, line| {
                if offset < end {
                    pick(offset, line).map(&mut *take);
                }
                offset < end
            });
        };
        let pieces = stretch.end.saturating_sub(stretch.start).div_ceil(PIECE);
        if pieces <= 1 || is_compressed(&self.path) {
            return read(stretch, &mut take);
        }

        let cores = thread::available_parallelism().map_or(1, usize::from).min(4);
        let starts = stretch.clone().step_by(usize::try_from(PIECE).unwrap_or(usize::MAX));
        thread::scope(|scope| {
            // Each core takes every nth piece, and stays only a little ahead of `take`.
            let start_core = |core| {
                let (sender, receiver) = mpsc::sync_channel(1);
                let (own, read) = (starts.clone().skip(core).step_by(cores), &read);
                scope.spawn(move || {
                    own.into_iter().try_for_each(|start| {
                        let mut picked = Vec::new();
                        read(start..stretch.end.min(start + PIECE), &mut |it| picked.push(it));
                        sender.send(picked).ok()
                    })
                });
                receiver
            };
            let receivers: Vec<_> = (0..cores).map(start_core).collect();
            receivers.iter().cycle().map_while(|it| it.recv().ok()).flatten().for_each(take);
        });
    }
}
