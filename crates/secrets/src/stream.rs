//! Masks a stream of bytes in bounded memory.

use memchr::{memmem, memrchr};

use crate::{Credential, MASK, scan::scan, shapes::KEY_GAP, text::LOOK_BEHIND};

/// More than any rule reads before it has made up its mind.
const LOOK_AHEAD: usize = 16 * 1024;
/// What is kept of each end of a credential that is still arriving.
const KEPT_END: usize = 6 * 1024;

/// Masks as [`mask`](crate::mask) does, wherever the chunks are cut. The bytes need not be UTF-8.
///
/// Whole lines come out at once, except near a private key. It holds back about 16 KB at most.
#[derive(Debug, Default)]
pub struct Masker {
    buffer: Vec<u8>,
    /// How much of `buffer` has been given out, and stays only for rules that look behind.
    done: usize,
}

impl Masker {
    /// Takes the next chunk and appends to `out` all that is safe to show so far.
    pub fn push(&mut self, chunk: &[u8], out: &mut Vec<u8>) {
        self.buffer.extend_from_slice(chunk);
        let mut settled = self.settled();
        while let Some(Credential { range, .. }) = scan(&self.buffer, self.done..settled) {
            if range.len() > 2 * KEPT_END && range.end + 2 * KEY_GAP > self.buffer.len() {
                // More of it may follow. Its two ends are enough to find it again.
                self.buffer.drain(range.start + KEPT_END..range.end - KEPT_END);
                settled = self.done;
                break;
            }
            self.hide(range, out);
        }
        if let Some(clear) = self.buffer.get(self.done..settled) {
            out.extend_from_slice(clear);
            self.done = settled;
        }
        let spent = self.done.saturating_sub(LOOK_BEHIND);
        self.buffer.drain(..spent);
        self.done -= spent;
    }

    /// Ends the stream and appends the rest to `out`.
    pub fn finish(mut self, out: &mut Vec<u8>) {
        while let Some(found) = scan(&self.buffer, self.done..self.buffer.len()) {
            self.hide(found.range, out);
        }
        out.extend_from_slice(&self.buffer[self.done..]);
    }

    fn hide(&mut self, secret: std::ops::Range<usize>, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.buffer[self.done..secret.start]);
        out.extend_from_slice(MASK.as_bytes());
        self.done = secret.end;
    }

    /// Where the text ends that no later byte can turn into a credential.
    fn settled(&self) -> usize {
        let far = self.buffer.len().saturating_sub(LOOK_AHEAD).max(self.done);
        let near = &self.buffer[far..];
        // Only a private key spans lines.
        let key = memmem::find(near, b"PRIVATE KEY").unwrap_or(near.len());
        far + memrchr(b'\n', &near[..key]).map_or(0, |newline| newline + 1)
    }
}
