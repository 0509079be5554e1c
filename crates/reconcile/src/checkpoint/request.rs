//! What a checkpoint is asked to record, whether by flags, an input file or an MCP call.

use schemars::JsonSchema;
use serde::Deserialize;
use wtk_model::ErrorCode;

use crate::Refusal;
use crate::text::{Many, clean};

/// The state of the work. Whatever is left out carries forward.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CheckpointRequest {
    /// The phase of the work, such as "build".
    pub phase: Option<String>,
    /// What the work is for, where the contract does not say. With a new name it starts a private
    /// task.
    pub objective: Option<String>,
    /// The file or folder of a plan to follow. It gives the objective and the next action.
    pub plan: Option<String>,
    /// The one next action. Needed on a first checkpoint and when the phase changes.
    pub next: Option<String>,
    /// Checks that must be passed, on the content as it then is, before the next action.
    pub needs: Many,
    /// Checks that must pass once before the next action.
    pub after: Many,
    /// Open approvals and blockers that do not concern the next action.
    pub independent_of: Many,
    /// Binding architecture or construction rules.
    #[serde(alias = "constraint")]
    pub constraints: Many,
    /// What the agent is not authorized to do.
    #[serde(alias = "limit")]
    pub limits: Many,
    /// What is settled. A cited AD-NNN is followed into STATE.md.
    #[serde(alias = "decision")]
    pub decisions: Many,
    /// Approaches that failed, each with why.
    pub tried: Many,
    /// The scopes of approvals to wait for.
    #[serde(alias = "ask")]
    pub asks: Many,
    /// Blocked work, each with the condition that releases it.
    #[serde(alias = "blocker")]
    #[schemars(with = "Many<Blocker>")]
    pub blockers: Many<Loose<Blocker>>,
    /// The conditions of the blockers that are given as bare text, in their order.
    #[schemars(skip)]
    pub until: Many,
    /// `[ID=]PATTERN`: calls to stop while that item, or the one that is added here, stands.
    #[serde(alias = "guard")]
    pub guards: Many,
    /// Live servers, jobs or processes.
    #[serde(alias = "runtimes")]
    pub runtime: Many,
    /// `KIND=TEXT`, where KIND is pr, artifact or boundary.
    #[serde(alias = "ref")]
    #[schemars(with = "Many")]
    pub refs: Many<Loose<Kinded>>,
    /// On a private task: checks to add.
    #[serde(alias = "check")]
    #[schemars(with = "Many<Check>")]
    pub checks: Many<Loose<Check>>,
    /// The commands of the checks that are given as bare text, in their order.
    #[schemars(skip)]
    pub proof: Many,
    /// The globs of those checks, each with the claim that it was given after.
    #[serde(skip)]
    pub inputs: Many<(Option<String>, String)>,
    /// `KIND=NAME` of a pack, skill, tool, reference, worker or mcp that was chosen.
    #[schemars(with = "Many")]
    pub used: Many<Loose<Kinded>>,
    /// MCP servers that this task turned on and must turn off.
    #[serde(alias = "enabled_mcps")]
    pub enabled_mcp: Many,
    /// How complex the work is.
    pub complexity: Option<Complexity>,
    /// What could go wrong.
    pub risk: Option<String>,
    /// How the work is split among agents.
    pub topology: Option<String>,
    /// Who reviewed the approach and the decisions, and their verdict.
    pub review: Option<String>,
    /// The ids of items to end. Needs `because`.
    pub drop: Many,
    /// Findings to go on in spite of, once the user has agreed: `work-elsewhere`,
    /// `check-weakened` or `tests-shrunk`. Needs `because`.
    pub accept: Many,
    /// The reason for `drop` or `accept`, or for `done` with something unproven.
    pub because: Option<String>,
    /// With `drop`: the ref of the user's message that ends the item, or `latest`.
    pub witness: Option<String>,
    /// On the task `project`: the feature that is being worked on.
    pub active: Option<String>,
    /// The task is finished.
    pub done: bool,
    /// Refuse unless the record is at this revision; 0 for none yet.
    pub if_revision: Option<u64>,
    /// Show the diff and write nothing.
    pub dry_run: bool,
}

/// How complex the agent says that the work is.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Deserialize,
    JsonSchema,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs, reason = "the agent owns their meaning")]
pub enum Complexity {
    Trivial,
    Bounded,
    Substantial,
    Structural,
}

/// A value of two parts, or the bare text that a flag gives for it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a text, or the fields `text` and `until` of a blocker, `claim`, \
                 `proof` and `inputs` of a check, or `kind` and `text` of a ref, and no others"
)]
pub enum Loose<T> {
    Bare(String),
    Whole(T),
}

impl<T> From<String> for Loose<T> {
    fn from(text: String) -> Self {
        Self::Bare(text)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Blocker {
    /// What is blocked.
    text: String,
    /// What releases it.
    until: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// What must hold.
    #[serde(alias = "text")]
    claim: String,
    /// The shell command that proves it.
    proof: String,
    /// Globs of the only files whose change makes its result stale.
    #[serde(default)]
    inputs: Many,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kinded {
    kind: String,
    #[serde(alias = "name")]
    text: String,
}

type Pairs<'a> = Result<Vec<(&'a str, &'a str)>, Refusal>;

impl CheckpointRequest {
    /// Whether it takes stock of the work: it says where that stands, or it says nothing at all.
    /// One that only adds or drops something has not looked at what else has changed.
    pub(super) fn takes_stock(&self) -> bool {
        let bare = Self { if_revision: self.if_revision, dry_run: self.dry_run, ..Self::default() };
        let position = [&self.next, &self.phase, &self.objective, &self.plan];
        position.iter().any(|it| it.is_some()) || self.done || *self == bare
    }

    /// Whether all that it does is add rules or end them. The project's record needs no more.
    pub fn has_only_rules(&self) -> bool {
        let rules = Self {
            constraints: self.constraints.clone(),
            limits: self.limits.clone(),
            decisions: self.decisions.clone(),
            asks: self.asks.clone(),
            blockers: self.blockers.clone(),
            until: self.until.clone(),
            guards: self.guards.clone(),
            drop: self.drop.clone(),
            because: self.because.clone(),
            witness: self.witness.clone(),
            if_revision: self.if_revision,
            dry_run: self.dry_run,
            ..Self::default()
        };
        *self == rules && !self.takes_stock()
    }

    /// Each blocker's text and condition.
    pub(super) fn blocker_pairs(&self) -> Pairs<'_> {
        pair(&self.blockers, &self.until, ["--blocker", "--until"], |it| (&it.text, &it.until))
    }

    /// Each check's claim and command.
    pub(super) fn check_pairs(&self) -> Pairs<'_> {
        if self.inputs.0.iter().any(|(claim, _)| claim.is_none()) {
            let help = "give it after its check: --check CLAIM --proof CMD --inputs GLOB";
            return Err(Refusal::new(ErrorCode::Unpaired, "an --inputs has no --check", help));
        }
        pair(&self.checks, &self.proof, ["--check", "--proof"], |it| (&it.claim, &it.proof))
    }

    /// The globs that are given for the check with this `claim`.
    pub(super) fn inputs_of(&self, claim: &str) -> Vec<&String> {
        let mut globs = Vec::new();
        for check in &self.checks.0 {
            if let Loose::Whole(check) = check
                && check.claim == claim
            {
                globs.extend(&check.inputs.0);
            }
        }
        globs.extend(
            self.inputs
                .0
                .iter()
                .filter(|(of, _)| of.as_deref() == Some(claim))
                .map(|(_, glob)| glob),
        );
        globs
    }

    /// This request, with the text of each artifact that `respell` knows better replaced.
    #[must_use]
    pub fn with_artifacts(mut self, respell: impl Fn(&str) -> Option<String>) -> Self {
        for reference in &mut self.refs.0 {
            if let Ok((kind, text)) = reference.parts("--ref", &["artifact"])
                && let Some(text) = respell(&text)
            {
                *reference = Loose::Whole(Kinded { kind, text });
            }
        }
        self
    }

    /// This request with `later` on top: its single values win, and its lists are added.
    pub fn overlaid_with(mut self, later: Self) -> Self {
        macro_rules! take {
            ($($single:ident)*; $($list:ident)*) => {
                $(self.$single = later.$single.or(self.$single);)*
                $(self.$list.0.extend(later.$list.0);)*
            };
        }
        take!(
            phase objective plan next complexity risk topology review because witness active if_revision;
            needs after independent_of constraints limits decisions tried asks blockers until guards runtime refs
            checks proof inputs used enabled_mcp drop accept
        );
        self.done |= later.done;
        self.dry_run |= later.dry_run;
        self
    }
}

fn pair<'a, T>(
    values: &'a Many<Loose<T>>,
    seconds: &'a Many,
    [first, second]: [&str; 2],
    split: impl Fn(&'a T) -> (&'a str, &'a str),
) -> Pairs<'a> {
    let unpaired = |has: &str, lacks: &str| {
        let help = format!("give them in pairs: {first} TEXT {second} TEXT");
        Refusal::new(ErrorCode::Unpaired, format!("a {has} has no {lacks}"), help)
    };
    let mut seconds = seconds.0.iter();
    let pairs = values.0.iter().map(|value| match value {
        Loose::Whole(whole) => Ok(split(whole)),
        Loose::Bare(text) => {
            Ok((&**text, &**seconds.next().ok_or_else(|| unpaired(first, second))?))
        }
    });
    let pairs = pairs.collect::<Pairs<'_>>()?;
    if seconds.next().is_some() { Err(unpaired(second, first)) } else { Ok(pairs) }
}

impl Loose<Kinded> {
    /// The kind, which must be one of `kinds`, and the text.
    pub(super) fn parts(&self, flag: &str, kinds: &[&str]) -> Result<(String, String), Refusal> {
        let (kind, text) = match self {
            Self::Whole(Kinded { kind, text }) => (kind.as_str(), text.as_str()),
            Self::Bare(both) => both.split_once('=').unwrap_or(("", both)),
        };
        let (kind, text) = (kind.trim().to_lowercase(), clean(flag, text)?);
        if kinds.contains(&kind.as_str()) {
            return Ok((kind, text));
        }
        let help = format!("write KIND=TEXT, where KIND is one of {}", kinds.join(", "));
        Err(Refusal::new(ErrorCode::UnknownKind, format!("{flag} has no known kind"), help))
    }
}
