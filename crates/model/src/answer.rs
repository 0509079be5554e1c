//! What a person has said to a request for approval, and what shows that they said it.

use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Digest, is_default};

/// What has been said to a request for approval.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// Nothing yet.
    Pending,
    /// A person said yes.
    Granted(Grant),
    /// A person said yes to one call, and that call was made. It holds nothing and authorizes nothing.
    Spent(Said),
    /// A person said no.
    Denied(Said),
    /// The request was dropped. It holds nothing and authorizes nothing.
    Withdrawn {
        /// Why.
        because: String,
    },
}

impl Answer {
    /// A plain yes, on the word of whoever records it.
    pub fn granted(source: impl Into<String>) -> Self {
        Self::Granted(Grant { said: Said::at(source), covers: Vec::new(), is_once: false })
    }

    /// Whether the request still holds what depends on it.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Pending | Self::Denied(_))
    }

    /// Where a person answered, if one has.
    pub fn said(&self) -> Option<&Said> {
        match self {
            Self::Granted(Grant { said, .. }) | Self::Spent(said) | Self::Denied(said) => {
                Some(said)
            }
            Self::Pending | Self::Withdrawn { .. } => None,
        }
    }
}

/// A person's yes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    /// Where they said it.
    #[serde(flatten)]
    pub said: Said,
    /// The files that they said it of.
    pub covers: Vec<Cover>,
    /// Whether the first guarded call spends it.
    #[serde(rename = "once", default, skip_serializing_if = "is_default")]
    pub is_once: bool,
}

/// Where a person gave an answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Said {
    /// In the words of whoever recorded it.
    pub source: String,
    /// What shows that they spoke.
    #[serde(default, skip_serializing_if = "is_default")]
    pub witness: Option<Witness>,
}

impl Said {
    /// At `source`, with no witness.
    pub fn at(source: impl Into<String>) -> Self {
        Self { source: source.into(), witness: None }
    }
}

/// What shows that a person spoke. It does not show what they meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Witness {
    /// What it is.
    pub kind: WitnessKind,
    /// The ref of the user's message, if it is in a log.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
}

/// Where a person was seen to speak.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum WitnessKind {
    /// In a message of an agent session's log.
    Log,
    /// In a form that the host showed them.
    Elicitation,
    /// They ran the command at a terminal.
    Terminal,
}

impl Witness {
    /// Reads what `Display` wrote.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.splitn(2, ' ');
        Some(Self { kind: words.next()?.parse().ok()?, reference: words.next().map(Into::into) })
    }
}

impl From<WitnessKind> for Witness {
    fn from(kind: WitnessKind) -> Self {
        Self { kind, reference: None }
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.reference {
            Some(reference) => write!(f, "{} {reference}", self.kind),
            None => self.kind.fmt(f),
        }
    }
}

/// A file or folder as it was when an approval was granted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cover {
    /// Its path from the project's folder.
    pub path: String,
    /// What must all still be there: each term of a contract file, or any other content as one.
    pub holds: BTreeSet<Digest>,
}
