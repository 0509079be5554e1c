//! A log's bytes as runs of whole lines, in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use memchr::{memchr, memchr_iter, memrchr};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

const BLOCK: usize = 128 << 10;
/// A longer line is skipped and counted.
const MAX_LINE: usize = 16 << 20;

pub(super) struct Block<'a> {
    pub offset: u64,
    pub bytes: &'a [u8],
    pub is_last: bool,
}

impl<'a> Block<'a> {
    pub(super) fn end(&self) -> u64 {
        self.offset + self.bytes.len() as u64
    }

    /// The bytes between two offsets in the file.
    pub(super) fn slice(&self, range: Range<u64>) -> &'a [u8] {
        let index = |at| usize::try_from(at - self.offset).unwrap_or(usize::MAX);
        &self.bytes[index(range.start)..index(range.end)]
    }

    pub(super) fn starting_at(&self, offset: u64) -> Self {
        Self { offset, bytes: self.slice(offset..self.end()), is_last: self.is_last }
    }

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

pub(super) struct Blocks<'a> {
    path: &'a Path,
    reader: Box<dyn Read>,
    /// Borrowed, so that a scan of many small files allocates and zeroes it once.
    buffer: &'a mut Vec<u8>,
    /// The offset of the buffer's first byte.
    offset: u64,
    filled: usize,
    handed_out: usize,
    at_end: bool,
    /// Held back until the lines read before it have been handed out.
    failure: Option<io::ErrorKind>,
    pub oversized_lines: usize,
}

impl<'a> Blocks<'a> {
    pub(super) fn open(path: &'a Path, buffer: &'a mut Vec<u8>) -> io::Result<Self> {
        buffer.resize(BLOCK, 0);
        buffer.shrink_to_fit();
        Ok(Self {
            path,
            reader: reader(path, 0)?,
            buffer,
            offset: 0,
            filled: 0,
            handed_out: 0,
            at_end: false,
            failure: None,
            oversized_lines: 0,
        })
    }

    /// Makes the next block start at `offset`, which in a compressed file must be 0. A short log
    /// is still in the buffer, and is not read from the disk again.
    pub(super) fn seek(&mut self, offset: u64) -> io::Result<()> {
        if offset != self.offset {
            self.reader = reader(self.path, offset)?;
            (self.offset, self.filled, self.oversized_lines) = (offset, 0, 0);
            (self.at_end, self.failure) = (false, None);
        }
        self.handed_out = 0;
        Ok(())
    }

    pub(super) fn read(&mut self) -> io::Result<Option<Block<'_>>> {
        if !self.at_end {
            self.discard(self.handed_out);
            self.handed_out = 0;
        }
        let end = loop {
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
        if end == self.handed_out {
            return self.failure.map_or(Ok(None), |kind| Err(kind.into()));
        }
        self.handed_out = end;
        Ok(Some(Block { offset: self.offset, bytes: &self.buffer[..end], is_last: self.at_end }))
    }

    fn fill(&mut self) {
        while !self.at_end && self.filled < self.buffer.len() {
            match self.reader.read(&mut self.buffer[self.filled..]) {
                Ok(0) => self.at_end = true,
                Ok(count) => self.filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.at_end, self.failure) = (true, Some(error.kind())),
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

fn reader(path: &Path, offset: u64) -> io::Result<Box<dyn Read>> {
    let mut file = File::open(path)?;
    if is_compressed(path) {
        return Ok(Box::new(Frames { input: BufReader::new(file).into(), frame: None }));
    }
    if offset > 0 {
        file.seek(SeekFrom::Start(offset))?;
    }
    Ok(Box::new(file))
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
