//! An agent's log: a file of JSON lines, read by its provider's format.

use std::io;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::blocks::Blocks;
use super::line::Line;
use super::pass::{Pass, ReadSummary};
use super::provider::Provider;
use super::reader::{FileFormat, Header, stem};
use super::roots::Roots;
use super::session::{Session, session_id};
use crate::prefilter::Prefilter;
use crate::record::LogRecord;
use crate::skipped::Skipped;

pub(crate) struct LogFile {
    pub provider: Provider,
    pub(super) format: &'static FileFormat,
    pub path: PathBuf,
}

impl LogFile {
    /// `None` for a provider whose logs are not files.
    pub(crate) fn at(provider: Provider, path: PathBuf) -> Option<Self> {
        Some(Self { provider, format: provider.file_format()?, path })
    }

    /// The provider's files under its root. What cannot be read is counted in `skipped`.
    pub(crate) fn list(provider: Provider, roots: &Roots, skipped: &mut Skipped) -> Vec<Self> {
        let (Some(format), Some(root)) = (provider.file_format(), roots.of(provider)) else {
            return Vec::new();
        };
        let walk =
            |folder| WalkDir::new(root.join(folder)).max_depth(format.max_depth).follow_links(true);

        let mut paths = Vec::new();
        for entry in format.folders.iter().flat_map(walk) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && stem(entry.path()).is_some() => {
                    paths.push(entry.into_path());
                }
                Ok(_) => {}
                Err(error) => {
                    let kind = error.io_error().map(io::Error::kind);
                    skipped.files += usize::from(kind != Some(io::ErrorKind::NotFound));
                }
            }
        }
        (format.arrange)(&mut paths);
        paths.into_iter().map(|path| Self { provider, format, path }).collect()
    }

    pub(crate) fn likely_id(&self) -> &str {
        (self.format.id_in_name)(stem(&self.path).unwrap_or("session"))
    }

    pub(crate) fn open<'a>(&'a self, buffer: &'a mut Vec<u8>) -> io::Result<OpenFile<'a>> {
        Ok(OpenFile { file: self, blocks: Blocks::open(&self.path, buffer)? })
    }
}

/// A log that can be gone through several times.
pub(crate) struct OpenFile<'a> {
    pub(super) file: &'a LogFile,
    pub(super) blocks: Blocks<'a>,
}

impl OpenFile<'_> {
    /// Nothing for a subagent's side chain.
    pub(crate) fn session(&mut self) -> io::Result<Option<Session>> {
        let Self { file, blocks } = self;
        let mut header = Header::default();
        blocks.seek(0)?;
        while let Some(block) = blocks.read()? {
            let mut lines = block.lines().filter_map(|(_, line)| Line::parse(line).document);
            if lines.any(|line| (file.format.read_header)(line.root(), &file.path, &mut header)) {
                break;
            }
        }
        if header.is_side_chain {
            return Ok(None);
        }
        let id = header.id.as_deref().filter(|id| !id.is_empty());
        let id = id.unwrap_or_else(|| file.likely_id());
        Ok(Some(Session {
            id: session_id(id),
            start: header.start,
            copies_from: header.copies_from,
        }))
    }

    /// Whether the whole log fits in the buffer.
    pub(crate) fn is_short(&mut self) -> io::Result<bool> {
        self.blocks.seek(0)?;
        Ok(self.blocks.read()?.is_none_or(|block| block.is_last))
    }

    /// Whether the bytes leave room for a match. If not, no other reading will count the lines
    /// that were too long to look at, so they are added to `skipped`.
    pub(crate) fn may_match(
        &mut self,
        prefilter: &Prefilter,
        skipped: &mut Skipped,
    ) -> io::Result<bool> {
        let mut missing = prefilter.start();
        self.blocks.seek(0)?;
        while !missing.is_empty() {
            let Some(block) = self.blocks.read()? else {
                skipped.lines += self.blocks.oversized_lines;
                return Ok(false);
            };
            missing.feed(block.bytes, block.is_last);
        }
        Ok(true)
    }

    /// Visits each record, except perhaps those that `prefilter` rules out.
    pub(crate) fn read(
        &mut self,
        prefilter: Option<&Prefilter>,
        visit: &mut dyn FnMut(&LogRecord),
    ) -> ReadSummary {
        let mut pass = Pass::new(self.file, visit);
        pass.run(&mut self.blocks, prefilter);
        if pass.found_only_echoes() {
            pass = Pass::new(self.file, visit).with_echoes();
            pass.run(&mut self.blocks, prefilter);
        }
        pass.finish()
    }
}
