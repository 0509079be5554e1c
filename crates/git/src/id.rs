//! Object ids in both of Git's formats, and the tree entries that hold them.

use std::fmt;

use sha1::Sha1;
use sha2::{Digest as _, Sha256};
use wtk_model::{Blob, Content, ObjectId};

/// The hash function that names a repository's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Sha1,
    Sha256,
}

impl Format {
    pub(crate) fn id_bytes(self) -> usize {
        match self {
            Self::Sha1 => 20,
            Self::Sha256 => 32,
        }
    }

    /// Begins to hash an object of `size` bytes.
    pub(crate) fn hasher(self, kind: &str, size: u64) -> Hasher {
        let mut hasher = match self {
            Self::Sha1 => Hasher::Sha1(Sha1::new()),
            Self::Sha256 => Hasher::Sha256(Sha256::new()),
        };
        hasher.update(format!("{kind} {size}\0").as_bytes());
        hasher
    }

    pub(crate) fn hash(self, kind: &str, data: &[u8]) -> Id {
        let mut hasher = self.hasher(kind, data.len() as u64);
        hasher.update(data);
        hasher.finish()
    }
}

pub(crate) enum Hasher {
    Sha1(Sha1),
    Sha256(Sha256),
}

impl Hasher {
    pub(crate) fn update(&mut self, data: &[u8]) {
        match self {
            Self::Sha1(hasher) => hasher.update(data),
            Self::Sha256(hasher) => hasher.update(data),
        }
    }

    pub(crate) fn finish(self) -> Id {
        match self {
            Self::Sha1(hasher) => Id::Sha1(hasher.finalize().into()),
            Self::Sha256(hasher) => Id::Sha256(hasher.finalize().into()),
        }
    }
}

/// An [`ObjectId`] in binary, which is free to copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Id {
    Sha1([u8; 20]),
    Sha256([u8; 32]),
}

impl Id {
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().map(Self::Sha1).or_else(|_| bytes.try_into().map(Self::Sha256)).ok()
    }

    pub(crate) fn from_hex(hex: &[u8]) -> Option<Self> {
        let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
        let (pairs, []) = hex.trim_ascii_end().as_chunks::<2>() else { return None };
        Self::from_bytes(&pairs.iter().map(|pair| byte(pair)).collect::<Option<Vec<u8>>>()?)
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Sha1(bytes) => bytes,
            Self::Sha256(bytes) => bytes,
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_bytes().iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl From<&ObjectId> for Id {
    fn from(id: &ObjectId) -> Self {
        Self::from_hex(id.as_str().as_bytes()).expect("an object id has 40 or 64 hex digits")
    }
}

impl From<Id> for ObjectId {
    fn from(id: Id) -> Self {
        id.to_string().try_into().expect("an id has 20 or 32 bytes")
    }
}

/// The commit that `content` lies on; none before the first.
pub(crate) fn head(content: &Content) -> Option<Id> {
    content.head.as_ref().map(Id::from)
}

/// The kind and permissions of a tree entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mode(pub(crate) u32);

impl Mode {
    pub(crate) const TREE: Self = Self(0o040_000);
    pub(crate) const FILE: Self = Self(0o100_644);
    pub(crate) const EXECUTABLE: Self = Self(0o100_755);
    pub(crate) const SYMLINK: Self = Self(0o120_000);
    pub(crate) const SUBMODULE: Self = Self(0o160_000);

    pub(crate) fn from_octal(digits: &[u8]) -> Option<Self> {
        u32::from_str_radix(str::from_utf8(digits).ok()?, 8).ok().map(Self)
    }

    pub(crate) fn is_file(self) -> bool {
        self.0 & 0o170_000 == 0o100_000
    }
}

/// What a tree or the index holds under a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TreeEntry {
    pub(crate) mode: Mode,
    pub(crate) id: Id,
}

impl TreeEntry {
    /// Reads a mode and an id as Git prints them. The mode 0 stands for no entry.
    pub(crate) fn parse(mode: &[u8], id: &[u8]) -> Option<Self> {
        let mode = Mode::from_octal(mode).filter(|mode| mode.0 != 0)?;
        Some(Self { mode, id: Id::from_hex(id)? })
    }
}

impl From<&Blob> for TreeEntry {
    fn from(blob: &Blob) -> Self {
        Self { mode: Mode(blob.mode), id: (&blob.id).into() }
    }
}

impl From<TreeEntry> for Blob {
    fn from(entry: TreeEntry) -> Self {
        Self { mode: entry.mode.0, id: entry.id.into() }
    }
}
