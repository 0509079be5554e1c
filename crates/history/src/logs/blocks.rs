//! A log's bytes as runs of whole lines, in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use memchr::{memchr, memchr_iter, memrchr};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

const BLOCK: usize = 128 << 10;
/// A longer line is skipped and counted.
const MAX_LINE: usize = 16 << 20;

pub(crate) struct Block<'a> {
    pub offset: u64,
    pub bytes: &'a [u8],
    pub is_last: bool,
}

impl<'a> Block<'a> {
    /// Each line, with the offset at which it starts.
    pub(super) fn lines(&self) -> impl Iterator<Item = (u64, &'a [u8])> + use<'a> {
        let Self { offset, bytes, .. } = *self;
        let mut next = 0;
        memchr_iter(b'\n', bytes).chain([bytes.len()]).filter_map(move |end| {
            let start = std::mem::replace(&mut next, end + 1);
            (start < end).then(|| (offset + start as u64, &bytes[start..end]))
        })
    }
}

pub(crate) struct Blocks<'a> {
    reader: Box<dyn Read>,
    /// Borrowed, so that a scan of many small files allocates and zeroes it once.
    buffer: &'a mut Vec<u8>,
    /// The offset of the buffer's first byte.
    offset: u64,
    filled: usize,
    handed_out: usize,
    at_end: bool,
    /// Held back until the lines read before it have been handed out.
    failure: Option<io::Error>,
    pub oversized_lines: usize,
}

impl<'a> Blocks<'a> {
    pub(super) fn open(path: &Path, buffer: &'a mut Vec<u8>) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(if is_compressed(path) {
            Self::new(Frames { input: BufReader::new(file).into(), frame: None }, 0, buffer)
        } else {
            Self::new(file, 0, buffer)
        })
    }

    pub(super) fn new(reader: impl Read + 'static, offset: u64, buffer: &'a mut Vec<u8>) -> Self {
        buffer.resize(BLOCK, 0);
        buffer.shrink_to_fit();
        Self {
            reader: Box::new(reader),
            buffer,
            offset,
            filled: 0,
            handed_out: 0,
            at_end: false,
            failure: None,
            oversized_lines: 0,
        }
    }

    pub(crate) fn read(&mut self) -> io::Result<Option<Block<'_>>> {
        self.discard(self.handed_out);
        self.handed_out = loop {
            self.fill();
            if self.at_end {
                break self.filled;
            } else if let Some(newline) = memrchr(b'\n', self.buffer) {
                break newline + 1;
            } else if self.filled < MAX_LINE {
                self.buffer.resize(self.filled * 2, 0);
            } else {
                self.skip_line();
            }
        };
        if self.handed_out == 0 {
            return self.failure.take().map_or(Ok(None), Err);
        }
        let bytes = &self.buffer[..self.handed_out];
        Ok(Some(Block { offset: self.offset, bytes, is_last: self.at_end }))
    }

    fn fill(&mut self) {
        while !self.at_end && self.filled < self.buffer.len() {
            match self.reader.read(&mut self.buffer[self.filled..]) {
                Ok(0) => self.at_end = true,
                Ok(count) => self.filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.at_end, self.failure) = (true, Some(error)),
            }
        }
    }

    fn discard(&mut self, count: usize) {
        self.buffer.copy_within(count..self.filled, 0);
        self.filled -= count;
        self.offset += count as u64;
    }

    fn skip_line(&mut self) {
        self.oversized_lines += 1;
        while self.filled > 0 {
            if let Some(newline) = memchr(b'\n', &self.buffer[..self.filled]) {
                return self.discard(newline + 1);
            }
            self.discard(self.filled);
            self.fill();
        }
    }
}

pub(super) fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "zst")
}

/// Every frame of a zstd file: the decoder alone stops, in silence, after the first.
struct Frames {
    input: Option<BufReader<File>>,
    frame: Option<StreamingDecoder<BufReader<File>, FrameDecoder>>,
}

impl Read for Frames {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(frame) = &mut self.frame {
                match frame.read(buffer)? {
                    0 => self.input = self.frame.take().map(StreamingDecoder::into_inner),
                    count => return Ok(count),
                }
            }
            let Some(mut input) = self.input.take() else { return Ok(0) };
            if !input.fill_buf()?.is_empty() {
                self.frame = Some(StreamingDecoder::new(input).map_err(io::Error::other)?);
            }
        }
    }
}
