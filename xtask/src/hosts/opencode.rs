//! OpenCode.

use anyhow::Result;
use serde_json::json;

use super::story::ABSENT;
use super::{Host, KEY, messages};
use crate::files;
use crate::project::Project;

pub(super) const HOST: Host = Host {
    name: "opencode",
    title: "OpenCode",
    package: "opencode-ai",
    version: "1.19.5",
    program: "opencode-PLATFORM/bin/opencode",
    plugin: &[],
    limits: &[("No checkpoint", ABSENT)],
    steps_while_compacting: 0,
    configure,
    url_variable: None,
    variables: &[
        ("OPENCODE_DISABLE_MODELS_FETCH", "true"),
        ("OPENCODE_DISABLE_AUTOUPDATE", "true"),
    ],
    new_session: "run",
    resumed_session: "run --continue",
    purpose: |path, body| messages::purpose(path, body, "anchored summary"),
    answer: |_, reply| messages::answer(reply, "bash", 990_000),
};

fn configure(project: &Project, url: &str) -> Result<()> {
    let provider = json!({ "options": { "baseURL": format!("{url}/v1"), "apiKey": KEY } });
    let config =
        json!({ "model": "anthropic/claude-sonnet-4-5", "provider": { "anthropic": provider } });
    files::write(&project.home.join(".config/opencode/opencode.json"), config.to_string())
}
