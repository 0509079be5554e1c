//! Takes raw output to the judge and, masked, to the log.

use std::path::Path;

use wtk_secrets::Masker;

use crate::{Error, escapes::Stripper, judge::Judge, log::ProofLog, script::Part};

pub(crate) struct OutputSink<'a> {
    stripper: Stripper,
    judge: Judge<'a>,
    masker: Masker,
    masked: Vec<u8>,
    log: ProofLog,
}

impl<'a> OutputSink<'a> {
    pub(crate) fn new(
        log: &Path,
        parts: &'a [Part],
        expect: &'a [Vec<String>],
    ) -> Result<Self, Error> {
        Ok(Self {
            stripper: Stripper::default(),
            judge: Judge::new(parts, expect),
            masker: Masker::default(),
            masked: Vec::new(),
            log: ProofLog::create(log)?,
        })
    }

    pub(crate) fn push(&mut self, mut chunk: &[u8]) -> Result<(), Error> {
        while !chunk.is_empty() {
            // Escapes go first: a colour in the middle of a token would hide it from the masker.
            let (plain, next_command) = self.stripper.strip(&mut chunk);
            // The judge keeps no text, and masking could take away the very words that it looks for.
            self.judge.push(plain);
            if let Some(index) = next_command {
                self.judge.turn_to(index);
            }
            self.masked.clear();
            self.masker.push(plain, &mut self.masked);
            self.log.write(&self.masked)?;
        }
        Ok(())
    }

    /// Closes the log, and gives back the judge and the last lines.
    pub(crate) fn finish(mut self) -> Result<(Judge<'a>, Vec<String>), Error> {
        self.masked.clear();
        self.masker.finish(&mut self.masked);
        self.log.write(&self.masked)?;
        Ok((self.judge, self.log.finish()?))
    }
}
