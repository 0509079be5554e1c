//! Takes raw output to the judge and, masked, to the log.

use wtk_secrets::Masker;

use crate::script::{Piece, Script, Splitter};
use crate::{Error, Job, escapes::Stripper, judge::Judge, log::ProofLog, reports::Files};

pub(crate) struct OutputSink<'a> {
    splitter: Splitter,
    stripper: Stripper,
    judge: Judge<'a>,
    masker: Masker,
    masked: Vec<u8>,
    log: ProofLog,
}

impl<'a> OutputSink<'a> {
    pub(crate) fn new(job: &Job<'a>, script: &'a Script) -> Result<Self, Error> {
        let log = ProofLog::create(&job.log)?;
        Ok(Self {
            splitter: Splitter::default(),
            stripper: Stripper::default(),
            judge: Judge::new(script, job.expect, Files::written_since(log.last_written()?)),
            masker: Masker::default(),
            masked: Vec::new(),
            log,
        })
    }

    pub(crate) fn push(&mut self, mut chunk: &[u8]) -> Result<(), Error> {
        while let Some(piece) = self.splitter.next(&mut chunk) {
            match piece {
                Piece::Output(output) => self.take(&output)?,
                Piece::Event(event) => self.judge.note(event),
            }
        }
        Ok(())
    }

    /// Closes the log, and gives back the judge and the last lines.
    pub(crate) fn finish(mut self) -> Result<(Judge<'a>, Vec<String>), Error> {
        let rest = self.splitter.take_held();
        self.take(&rest)?;
        self.masked.clear();
        self.masker.finish(&mut self.masked);
        self.log.write(&self.masked)?;
        Ok((self.judge, self.log.finish()?))
    }

    fn take(&mut self, output: &[u8]) -> Result<(), Error> {
        // Escapes go first: a colour in the middle of a token would hide it from the masker.
        let plain = self.stripper.strip(output);
        // The judge stores no text, and masking could take away the very words that it looks for.
        self.judge.push(plain);
        self.masked.clear();
        self.masker.push(plain, &mut self.masked);
        self.log.write(&self.masked)
    }
}
