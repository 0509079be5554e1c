//! An agent's log: a file of JSON lines, read by its provider's format.

use std::io;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::blocks::Blocks;
use super::json::Line;
use super::provider::Provider;
use super::reader::{FileFormat, Header, stem};
use super::roots::Roots;
use super::session::{Session, session_id};
use super::turns::TurnSplitter;
use crate::record::LogRecord;
use crate::skipped::Skipped;

/// What is known only once a log has been read to its end.
#[derive(Default)]
pub(crate) struct ReadSummary {
    pub rolled_back: Vec<usize>,
    pub skipped: Skipped,
}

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

    fn stem(&self) -> &str {
        stem(&self.path).unwrap_or("session")
    }

    pub(crate) fn likely_id(&self) -> &str {
        (self.format.id_in_name)(self.stem())
    }

    pub(crate) fn blocks<'a>(&self, buffer: &'a mut Vec<u8>) -> io::Result<Blocks<'a>> {
        Blocks::open(&self.path, buffer)
    }

    pub(crate) fn session(&self, buffer: &mut Vec<u8>) -> io::Result<Option<Session>> {
        let (mut header, mut blocks) = (Header::default(), self.blocks(buffer)?);
        while let Some(block) = blocks.read()? {
            let mut lines = block.lines().filter_map(|(_, line)| Line::parse(line).object);
            if lines.any(|line| (self.format.read_header)(&line, self.stem(), &mut header)) {
                break;
            }
        }
        if header.is_side_chain {
            return Ok(None);
        }
        let id = header.id.as_deref().filter(|id| !id.is_empty()).unwrap_or(self.likely_id());
        let session =
            Session { id: session_id(id), cwd: header.cwd, copies_from: header.copies_from };
        Ok(Some(session))
    }

    pub(crate) fn read(
        &self,
        buffer: &mut Vec<u8>,
        visit: &mut dyn FnMut(&LogRecord),
    ) -> ReadSummary {
        let mut pass = Pass::default();
        pass.run(self, buffer, visit);
        if pass.splitter.turns == 0 && pass.saw_echoed_prompt {
            pass = Pass { takes_echoes: true, ..Pass::default() };
            pass.run(self, buffer, visit);
        }
        ReadSummary { rolled_back: pass.splitter.rolled_back, skipped: pass.skipped }
    }
}

/// One reading of a file from start to end.
#[derive(Default)]
struct Pass {
    splitter: TurnSplitter,
    takes_echoes: bool,
    saw_echoed_prompt: bool,
    /// The last session that a line was copied from, and whether its file is still there.
    parent: Option<(String, bool)>,
    skipped: Skipped,
}

impl Pass {
    fn run(&mut self, file: &LogFile, buffer: &mut Vec<u8>, visit: &mut dyn FnMut(&LogRecord)) {
        let mut read = || -> io::Result<()> {
            let mut blocks = file.blocks(buffer)?;
            while let Some(block) = blocks.read()? {
                let ended =
                    block.lines().filter_map(|(offset, line)| self.take(file, offset, line));
                ended.for_each(|record| visit(&record));
            }
            self.skipped.lines += blocks.oversized_lines;
            Ok(())
        };
        let failed = read().is_err();
        self.skipped.files += usize::from(failed);
        if let Some(record) = self.splitter.finish() {
            visit(&record);
        }
    }

    fn take(&mut self, file: &LogFile, offset: u64, line: &[u8]) -> Option<LogRecord> {
        let line = Line::parse(line);
        self.skipped.lines += usize::from(line.damaged);
        let mut line = (file.format.read_line)(&line.object?);
        if line.is_echo && !self.takes_echoes {
            self.saw_echoed_prompt |= line.prompt().is_some();
            return None;
        }
        let copied = line.copied_from.take().is_some_and(|parent| self.is_beside(file, parent));
        self.splitter.push(offset, line, copied)
    }

    fn is_beside(&mut self, file: &LogFile, session: String) -> bool {
        self.parent.take_if(|(known, _)| *known != session);
        let (_, is_there) = self.parent.get_or_insert_with(|| {
            let path = file.path.with_file_name(format!("{}.jsonl", session_id(&session)));
            (session, path != file.path && path.is_file())
        });
        *is_there
    }
}
