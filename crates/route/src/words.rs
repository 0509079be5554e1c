//! The closed sets of words that settings, flags and snapshots are made of.

/// A value that is spelled as one of a few fixed, case-sensitive words.
pub(crate) trait Word: Copy + 'static {
    const ALL: &'static [Self];

    fn as_str(self) -> &'static str;

    fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.as_str() == text)
    }

    fn choices() -> String {
        list(Self::ALL.iter().map(|word| word.as_str()))
    }
}

/// Joins words for a message, each as a code span.
pub(crate) fn list<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let spans: Vec<_> = words.into_iter().map(|word| format!("`{word}`")).collect();
    spans.join(", ")
}

macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub(crate) enum $name {
            $(#[serde(rename = $text)] $variant),+
        }

        impl Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text),+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

words! {
    /// The host that runs an agent.
    Provider { Claude = "claude", Codex = "codex", Cursor = "cursor" }
}

words! {
    /// An agent's job. Alphabetical, because a snapshot's keys are written in this order.
    Role {
        DeepReviewer = "deep_reviewer",
        Designer = "designer",
        Explorer = "explorer",
        Implementer = "implementer",
        Planner = "planner",
        Verifier = "verifier",
    }
}

words! {
    /// How hard a model is asked to think.
    Effort { Low = "low", Medium = "medium", High = "high", XHigh = "xhigh", Max = "max", Ultra = "ultra" }
}

words! {
    /// Whether slices may be built side by side.
    Mode { Assisted = "assisted", Disabled = "disabled" }
}

words! {
    /// How much a feature's verification demands.
    VerificationProfile { Light = "light", Standard = "standard", Ui = "ui" }
}

words! {
    /// What drives the browser in QA. It is validated and never frozen.
    BrowserAdapter {
        Auto = "auto",
        Jev = "jev",
        PlaywrightMcp = "playwright-mcp",
        Orca = "orca",
        Maestri = "maestri",
        Manual = "manual",
    }
}

impl Role {
    /// The roles that a route assigns: all but the planner, who is the session itself.
    pub(crate) const DELEGATED: [Self; 5] =
        [Self::DeepReviewer, Self::Designer, Self::Explorer, Self::Implementer, Self::Verifier];

    /// The stage that this role works on, in snapshots that freeze stages.
    pub(crate) fn stage(self) -> &'static str {
        match self {
            Self::DeepReviewer => "deep_review",
            Self::Designer => "design",
            Self::Explorer => "exploration",
            Self::Implementer => "implementation",
            Self::Planner => "planning",
            Self::Verifier => "verification",
        }
    }
}

impl Provider {
    pub(crate) fn supports(self, effort: Effort) -> bool {
        (self, effort) != (Self::Claude, Effort::Ultra)
    }
}

/// A model and its effort.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Model {
    pub(crate) name: String,
    pub(crate) effort: Effort,
}

impl Model {
    /// Whether `name` can be written unescaped in every provider's agent file.
    pub(crate) fn is_valid_name(name: &str) -> bool {
        let unfit = |c: char| c.is_whitespace() || c.is_ascii_control() || "\\[]\"".contains(c);
        !name.is_empty() && !name.contains(unfit)
    }
}
