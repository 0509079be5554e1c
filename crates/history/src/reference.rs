//! The names under which records are cited.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::logs::Provider;

/// `provider/session/turn[/part]`, always with the session's full id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ref {
    pub provider: Provider,
    pub session: String,
    pub place: Place,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<PartId>,
}

/// Where a turn is in its session. Logs only grow, so neither form ever moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Place {
    /// Counted from 1.
    Turn(usize),
    /// The byte offset of one of the turn's lines. It is known without reading what precedes it.
    Byte(u64),
}

/// Where a part is in its turn, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum PartId {
    /// `pN`: the prompt, a reply, a call or an output.
    Main(usize),
    /// `aN`: what the user said inside the turn, or a command that a script ran. Stored refs and
    /// digests count turns and main parts, so whatever else a reader learns to see is an aside.
    Aside { aside: usize },
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Turn(number) => write!(f, "{number}"),
            Self::Byte(offset) => write!(f, "b{offset}"),
        }
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.provider, self.session, self.place)?;
        match self.part {
            Some(PartId::Main(number)) => write!(f, "/p{number}"),
            Some(PartId::Aside { aside }) => write!(f, "/a{aside}"),
            None => Ok(()),
        }
    }
}
