//! A file's bytes as text, and the way back to the same bytes.

use encoding_rs::WINDOWS_1252;

const BOM: char = '\u{feff}';

/// A file that we cannot read without garbling it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, miette::Diagnostic)]
#[error("the file is {0}")]
#[diagnostic(help("save it as UTF-8"))]
pub struct UnknownEncoding(&'static str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
}

/// Decoded text that remembers how it was stored. The default is an empty UTF-8 file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    content: String,
    encoding: Encoding,
    has_bom: bool,
}

impl Default for Text {
    fn default() -> Self {
        Self { content: String::new(), encoding: Encoding::Utf8, has_bom: false }
    }
}

impl Text {
    /// Reads UTF-8, UTF-16 or Windows-1252, which includes Latin-1.
    pub fn decode(bytes: &[u8]) -> Result<Self, UnknownEncoding> {
        let (encoding, mut content) = match bytes {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] | [_, 0, 0, 0, ..] | [0, 0, 0, ..] => {
                return Err(UnknownEncoding("UTF-32 or binary"));
            }
            [0xff, 0xfe, ..] | [_, 0, _, 0, ..] => {
                (Encoding::Utf16Le, utf16(bytes, u16::from_le_bytes)?)
            }
            [0xfe, 0xff, ..] | [0, _, 0, _, ..] => {
                (Encoding::Utf16Be, utf16(bytes, u16::from_be_bytes)?)
            }
            _ => match str::from_utf8(bytes) {
                Ok(text) => (Encoding::Utf8, text.to_owned()),
                Err(_) => (Encoding::Windows1252, windows_1252(bytes)?),
            },
        };
        if content.contains('\0') {
            return Err(UnknownEncoding("binary: it has NUL bytes"));
        }
        let has_bom = content.starts_with(BOM);
        if has_bom {
            content.remove(0);
        }
        Ok(Self { content, encoding, has_bom })
    }

    /// The text, without its byte order mark and with its own line endings.
    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// Stores `text` as this file was stored.
    ///
    /// A character that the encoding lacks becomes a reference such as `&#8594;`.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let bom = if self.has_bom { "\u{feff}" } else { "" };
        let units = || bom.encode_utf16().chain(text.encode_utf16());
        match self.encoding {
            Encoding::Utf8 => [bom, text].concat().into_bytes(),
            Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
            Encoding::Windows1252 => WINDOWS_1252.encode(text).0.into_owned(),
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, UnknownEncoding> {
    let damaged = UnknownEncoding("damaged UTF-16");
    let (pairs, []) = bytes.as_chunks() else { return Err(damaged) };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .collect::<Result<_, _>>()
        .map_err(|_| damaged)
}

/// Any bytes decode as Windows-1252, so this first rules out what only looks like it.
fn windows_1252(bytes: &[u8]) -> Result<String, UnknownEncoding> {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    // Western words have an accent here and there; other scripts have whole runs of high bytes.
    let (mut scattered, mut in_runs) = (0, 0);
    for run in bytes.split(u8::is_ascii) {
        *(if run.len() < 4 { &mut scattered } else { &mut in_runs }) += run.len();
    }
    if valid >= invalid || bytes.starts_with("\u{feff}".as_bytes()) {
        Err(UnknownEncoding("UTF-8 mixed with bytes of another encoding"))
    } else if in_runs > scattered {
        Err(UnknownEncoding("in a non-Western legacy encoding, such as Shift JIS, GBK or KOI8"))
    } else {
        Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned())
    }
}
