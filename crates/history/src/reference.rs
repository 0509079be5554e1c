//! The names under which records are cited.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::logs::Provider;
use crate::record::Place;

/// `provider/session/turn[/pN]`, always with the session's full id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ref {
    pub provider: Provider,
    pub session: String,
    pub place: Place,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/", self.provider, self.session)?;
        match self.place {
            Place::Turn(number) => write!(f, "{number}")?,
            Place::Byte(offset) => write!(f, "b{offset}")?,
        }
        self.part.map_or(Ok(()), |part| write!(f, "/p{part}"))
    }
}
