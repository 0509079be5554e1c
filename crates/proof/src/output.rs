//! Takes raw output to the judge and, masked, to the log.

use std::path::Path;

use wtk_secrets::Masker;

use crate::{Error, escapes::Stripper, judge::Judge, log::Log};

pub(crate) struct Output<'a> {
    stripper: Stripper,
    judge: Judge<'a>,
    masker: Masker,
    masked: Vec<u8>,
    log: Log,
}

impl<'a> Output<'a> {
    pub(crate) fn new(log: &Path, expect: &'a [Vec<String>]) -> Result<Self, Error> {
        Ok(Self {
            stripper: Stripper::default(),
            judge: Judge::new(expect),
            masker: Masker::default(),
            masked: Vec::new(),
            log: Log::create(log)?,
        })
    }

    pub(crate) fn push(&mut self, chunk: &[u8]) -> Result<(), Error> {
        // Escapes go first: a colour in the middle of a token would hide it from the masker.
        let plain = self.stripper.strip(chunk);
        // The judge keeps no text, and masking could take away the very words that it looks for.
        self.judge.push(plain);
        self.masked.clear();
        self.masker.push(plain, &mut self.masked);
        self.log.write(&self.masked)
    }

    /// Closes the log, and gives back the judge and the last lines.
    pub(crate) fn finish(mut self) -> Result<(Judge<'a>, Vec<String>), Error> {
        self.masked.clear();
        self.masker.finish(&mut self.masked);
        self.log.write(&self.masked)?;
        Ok((self.judge, self.log.finish()?))
    }
}
