//! Removes terminal escapes from a stream, and makes every line end in `\n`.
//!
//! Unlike a terminal, it ends every escape at the end of its line: stray binary output must not
//! swallow the summary that says no test ran.

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Text,
    AfterReturn,
    Escape,
    /// In `ESC [`: a colour or a cursor move.
    Control,
    /// In `ESC ]` and its kin: a title or a link's address.
    Payload,
}

#[derive(Default)]
pub(crate) struct Stripper {
    state: State,
    plain: Vec<u8>,
}

impl Stripper {
    /// The plain text of the next chunk.
    pub(crate) fn strip(&mut self, mut chunk: &[u8]) -> &[u8] {
        self.plain.clear();
        loop {
            if self.state == State::Text {
                let special = memchr::memchr2(ESCAPE, b'\r', chunk).unwrap_or(chunk.len());
                self.plain.extend_from_slice(&chunk[..special]);
                chunk = &chunk[special..];
            }
            let Some(&byte) = chunk.split_off_first() else { return &self.plain };
            self.state = match (self.state, byte) {
                (_, ESCAPE) | (State::Escape, b' '..=b'/') => State::Escape,
                (State::AfterReturn, b'\r') => State::AfterReturn,
                (_, b'\r') => {
                    self.plain.push(b'\n');
                    State::AfterReturn
                }
                (State::Escape, b'[') | (State::Control, b' '..=b'?') => State::Control,
                (State::Escape, b']' | b'P' | b'X' | b'^' | b'_') => State::Payload,
                (State::AfterReturn, b'\n')
                | (State::Escape | State::Control, b'0'..=b'~')
                | (State::Payload, BELL) => State::Text,
                (State::Payload, _) if byte != b'\n' => State::Payload,
                _ => {
                    self.plain.push(byte);
                    State::Text
                }
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_go_wherever_the_stream_is_cut() {
        for (raw, plain) in [
            ("\x1b[1;32mok\x1b(B\x1b[m é", "ok é"),
            ("\x1b]8;;file:///a\x1b\\link\x1b]8;;\x07!", "link!"),
            ("10%\r20%\r\ndone\r\r\n\n", "10%\n20%\ndone\n\n"),
            ("\x1b]never closed\n0 passed\x1b[\n1", "\n0 passed\n1"),
        ] {
            for size in 1..=raw.len() {
                let mut stripper = Stripper::default();
                let chunks = raw.as_bytes().chunks(size);
                let left: Vec<u8> =
                    chunks.flat_map(|chunk| stripper.strip(chunk).to_vec()).collect();
                assert_eq!(left, plain.as_bytes(), "{raw:?} in chunks of {size}");
            }
        }
    }
}
