//! Takes the marks out of the output, and reads them.

use std::borrow::Cow;
use std::mem;
use std::path::PathBuf;

const EDGE: u8 = 0x1e;
const PREFIX: &[u8] = b"\x1ewtk ";
const LIST_END: char = '\x1d';
const WORD_END: char = '\x1f';
/// More than the preamble lets a mark hold, even where it counts characters.
const LONGEST: usize = 16 * 1024;

/// What a mark says.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// The output from here on is that of the next pipeline.
    Step,
    Start(Start),
    /// A command has `&>`, and this shell does or does not take that to send it to the background.
    Detached {
        site: usize,
        is_so: bool,
    },
    End {
        site: usize,
        status: u8,
    },
    StageEnd {
        pipe: usize,
        stage: usize,
        status: u8,
    },
}

/// A simple command is about to run.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Start {
    pub(crate) site: usize,
    pub(crate) folder: PathBuf,
    /// Its words and its other words as the shell expands them, if they differ from the site's.
    pub(crate) expanded: Option<[Vec<String>; 2]>,
}

impl Event {
    fn read(mark: &str) -> Option<Self> {
        let (name, rest) = mark.split_once(' ').unwrap_or((mark, ""));
        let (index, rest) = rest.split_once(' ').unwrap_or_default();
        match name {
            "step" => Some(Self::Step),
            "start" => Some(Self::Start(Start::read(index.parse().ok()?, rest))),
            "detached" => Some(Self::Detached { site: index.parse().ok()?, is_so: rest == "yes" }),
            "end" => Some(Self::End { site: index.parse().ok()?, status: rest.parse().ok()? }),
            "stage" => {
                let (stage, status) = rest.split_once(' ')?;
                let (pipe, stage) = (index.parse().ok()?, stage.parse().ok()?);
                Some(Self::StageEnd { pipe, stage, status: status.parse().ok()? })
            }
            _ => None,
        }
    }
}

impl Start {
    fn read(site: usize, text: &str) -> Self {
        let mut lists = text
            .split(LIST_END)
            .map(|list| list.split_terminator(WORD_END).map(str::to_owned).collect::<Vec<_>>());
        let folder = lists.next().unwrap_or_default().concat().into();
        let expanded = lists.next().map(|words| [words, lists.next().unwrap_or_default()]);
        Self { site, folder, expanded: expanded.filter(|[words, _]| !words.is_empty()) }
    }
}

pub(crate) enum Piece<'a> {
    Output(Cow<'a, [u8]>),
    Event(Event),
}

/// Splits a stream into output and events, wherever its chunks are cut.
#[derive(Default)]
pub(crate) struct Splitter {
    /// The start of what may be a mark.
    held: Vec<u8>,
}

impl Splitter {
    /// Takes the next piece off `chunk`. None when it is used up.
    pub(crate) fn next<'a>(&mut self, chunk: &mut &'a [u8]) -> Option<Piece<'a>> {
        if self.held.is_empty() {
            let may_start_mark =
                |&at: &usize| chunk[at..].iter().zip(PREFIX).all(|(byte, wanted)| byte == wanted);
            let end = memchr::memchr_iter(EDGE, chunk).find(may_start_mark).unwrap_or(chunk.len());
            if end > 0 {
                return chunk.split_off(..end).map(|output| Piece::Output(output.into()));
            }
        }
        loop {
            let &byte = chunk.first()?;
            let fits = PREFIX.get(self.held.len()).is_none_or(|&wanted| byte == wanted);
            if !fits || self.held.len() > LONGEST {
                return Some(Piece::Output(self.take_held().into()));
            }
            *chunk = &chunk[1..];
            if byte == EDGE && !self.held.is_empty() {
                let mut mark = self.take_held();
                let event = Event::read(&String::from_utf8_lossy(&mark[PREFIX.len()..]));
                mark.push(byte);
                return Some(event.map_or(Piece::Output(mark.into()), Piece::Event));
            }
            self.held.push(byte);
        }
    }

    pub(crate) fn take_held(&mut self) -> Vec<u8> {
        mem::take(&mut self.held)
    }
}

#[cfg(test)]
mod tests {
    use super::{Event, Piece, Splitter};

    #[test]
    fn marks_are_found_wherever_the_stream_is_cut() {
        let raw = b"a\x1e\x1ewtk step\x1e\x1ewb\x1ewtk end 2 141\x1e\x1ewtk other\x1ec\x1ewt";
        for size in 1..=raw.len() {
            let (mut splitter, mut output, mut events) = (Splitter::default(), vec![], vec![]);
            for mut chunk in raw.chunks(size) {
                while let Some(piece) = splitter.next(&mut chunk) {
                    match piece {
                        Piece::Output(bytes) => output.extend_from_slice(&bytes),
                        Piece::Event(event) => events.push(event),
                    }
                }
            }
            output.extend(splitter.take_held());
            assert_eq!(output, b"a\x1e\x1ewb\x1ewtk other\x1ec\x1ewt", "{size}");
            assert_eq!(events, [Event::Step, Event::End { site: 2, status: 141 }], "{size}");
        }
    }
}
