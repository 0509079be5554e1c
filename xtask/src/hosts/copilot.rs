//! GitHub Copilot CLI, with a model provider of the user's own.

use super::story::{ABSENT, LATE};
use super::{Host, KEY, messages};

pub(super) const HOST: Host = Host {
    name: "copilot",
    title: "Copilot CLI",
    package: "@github/copilot",
    version: "1.0.102",
    program: "@github/copilot-PLATFORM/copilot",
    plugin: &[],
    limits: &[("Compaction", LATE), ("No checkpoint", ABSENT)],
    steps_while_compacting: 3,
    configure: |_, _| Ok(()),
    url_variable: Some("COPILOT_PROVIDER_BASE_URL"),
    variables: &[
        ("COPILOT_PROVIDER_TYPE", "anthropic"),
        ("COPILOT_PROVIDER_API_KEY", KEY),
        ("COPILOT_PROVIDER_MAX_PROMPT_TOKENS", "200000"),
        ("COPILOT_MODEL", "claude-sonnet-4.5"),
        ("COPILOT_OFFLINE", "true"),
        ("COPILOT_ALLOW_ALL", "true"),
    ],
    new_session: "--prompt",
    resumed_session: "--continue --prompt",
    purpose: |path, body| messages::purpose(path, body, "detailed summary of"),
    answer: |_, reply| messages::answer(reply, "bash", 195_000),
};
