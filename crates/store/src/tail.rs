//! Reads a file's lines from the last to the first, so that the newest costs the least.

use std::fs::File;
use std::io;

use wtk_platform::file::read_exact_at;

const FIRST_READ: usize = 8 << 10;

pub(crate) struct LinesBackward<'a> {
    file: &'a File,
    /// The file's bytes from `start` up to the last line returned.
    pending: Vec<u8>,
    start: u64,
}

impl<'a> LinesBackward<'a> {
    /// Reads the first `length` bytes of `file`.
    pub(crate) fn new(file: &'a File, length: u64) -> Self {
        Self { file, pending: Vec::new(), start: length }
    }

    fn read_more(&mut self) -> io::Result<()> {
        // Doubling keeps a very long line linear.
        let wanted = self.pending.len().max(FIRST_READ);
        let size = usize::try_from(self.start).map_or(wanted, |left| left.min(wanted));
        self.start -= size as u64;
        let mut bytes = vec![0; size];
        read_exact_at(self.file, &mut bytes, self.start)?;
        bytes.append(&mut self.pending);
        self.pending = bytes;
        Ok(())
    }
}

impl Iterator for LinesBackward<'_> {
    type Item = io::Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(newline) = memchr::memrchr(b'\n', &self.pending) {
                let line = self.pending.split_off(newline + 1);
                self.pending.pop();
                if !line.is_empty() {
                    return Some(Ok(line));
                }
            } else if self.start == 0 {
                let line = std::mem::take(&mut self.pending);
                return (!line.is_empty()).then_some(Ok(line));
            } else if let Err(error) = self.read_more() {
                (self.start, self.pending) = (0, Vec::new());
                return Some(Err(error));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write as _;

    use super::*;

    #[test]
    fn lines_of_any_length_come_back_in_reverse() {
        let lines = [1, FIRST_READ - 1, 3, FIRST_READ * 5, FIRST_READ].map(|size| vec![b'x'; size]);
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&lines.join(&b"\n\n"[..])).unwrap();

        let length = file.metadata().unwrap().len();
        let mut read: Vec<_> = LinesBackward::new(&file, length).map(Result::unwrap).collect();

        read.reverse();
        assert_eq!(read, lines);
    }
}
