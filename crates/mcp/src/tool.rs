//! What a tool is: its names, its promises, its schemas and its use case.

use rmcp::model::{self, JsonObject, MetaObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wtk_commands::{Envelope, Result};

use crate::Names;
use crate::bound::{self, Bounded};
use crate::call::{self, Address, Call, Place};
use crate::schema::{self, Hints};

/// Arguments that a host adds to every tool for its own use, and passes on all the same.
const HOST_ARGUMENTS: [&str; 1] = ["wait_for_previous"];

/// For the arguments of a [`Place`] and an [`Address`].
const SHARED_HINTS: Hints = &[
    ("cwd", "Your folder, if in another worktree"),
    ("task", "A name or a planning file; by default chosen from the checkout"),
    ("as", "Your name, as other agents know it"),
];

/// What a tool may do, at its worst. Hosts decide by this whether to ask the user first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Reads,
    /// It may name a set of refs. The records themselves are never changed.
    Saves,
    /// It adds a revision, and the journal keeps the earlier ones.
    Records,
    /// The same, in a person's name.
    Attests,
    /// It adds a revision, and may write to a Git remote.
    Shares,
    /// The same, and it may shut another agent out.
    Fences,
}

/// What a tool is about, which decides its names and whether it takes a [`Place`] and an
/// [`Address`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Task,
    Project,
    History,
    /// Something that only sivtr has a name for.
    Sivtr,
}

type UseCase = Box<dyn Fn(&mut Call<'_>, JsonObject) -> Result<Value> + Send + Sync>;

pub(crate) struct Tool {
    command: &'static str,
    subject: Subject,
    effect: Effect,
    description: &'static str,
    hints: Hints,
    /// Made only when the tools are listed.
    schemas: fn() -> [JsonObject; 2],
    use_case: UseCase,
}

impl Tool {
    pub(crate) fn new<A, R>(
        (command, subject, effect): (&'static str, Subject, Effect),
        (description, hints): (&'static str, Hints),
        use_case: fn(&mut Call<'_>, A) -> Result<R>,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        R: Serialize + JsonSchema + 'static,
    {
        Self {
            command,
            subject,
            effect,
            description,
            hints,
            schemas: || [schema::input::<A>(), schema::output::<Bounded<Envelope<R>>>()],
            use_case: Box::new(move |call, arguments| {
                Ok(serde_json::json!(Envelope::new(use_case(call, call::parse(arguments)?)?)))
            }),
        }
    }

    pub(crate) fn name(&self, names: Names) -> Option<String> {
        let prefix = match (self.subject, names) {
            (Subject::History | Subject::Sivtr, Names::Sivtr) => "sivtr",
            (Subject::Sivtr, Names::Handoff) => return None,
            _ => "handoff",
        };
        Some(format!("{prefix}_{}", self.command))
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        [Names::Handoff, Names::Sivtr].into_iter().any(|it| self.name(it).as_deref() == Some(name))
    }

    pub(crate) fn listing(&self, names: Names) -> Option<model::Tool> {
        let name = self.name(names)?;
        let [mut input, output] = (self.schemas)();
        if self.subject == Subject::Task {
            schema::add_properties(&mut input, &schema::input::<Address>());
        }
        if self.takes_place() {
            schema::add_properties(&mut input, &schema::input::<Place>());
            schema::describe(&mut input, SHARED_HINTS);
        }
        schema::describe(&mut input, self.hints);
        let annotations = ToolAnnotations::new()
            .read_only(self.effect == Effect::Reads)
            .destructive(self.effect == Effect::Fences)
            .open_world(matches!(self.effect, Effect::Shares | Effect::Fences));
        let mut tool = model::Tool::new(name, self.description, input)
            .with_raw_output_schema(output.into())
            .with_annotations(annotations);
        if self.effect == Effect::Attests {
            let always_ask = ("anthropic/requiresUserInteraction".to_owned(), true.into());
            tool = tool.with_meta(MetaObject(JsonObject::from_iter([always_ask])));
        }
        Some(tool)
    }

    pub(crate) fn run(&self, call: &mut Call<'_>, mut arguments: JsonObject) -> Result<Value> {
        arguments.retain(|name, _| !HOST_ARGUMENTS.contains(&name.as_str()));
        if self.takes_place() {
            call.place(&mut arguments)?;
        }
        if self.subject == Subject::Task {
            call.address(&mut arguments)?;
        }
        match (self.use_case)(call, arguments) {
            Ok(result) => Ok(bound::fit(result, call.budget)),
            Err(error) => Err(error.seen_from_folder(&call.dir)),
        }
    }

    fn takes_place(&self) -> bool {
        matches!(self.subject, Subject::Task | Subject::Project)
    }
}
