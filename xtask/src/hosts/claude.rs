//! Claude Code.

use super::{Host, KEY, messages};

pub(super) const HOST: Host = Host {
    name: "claude",
    title: "Claude Code",
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    program: "@anthropic-ai/claude-code/cli-wrapper.cjs",
    plugin: &["plugin marketplace add PLUGINS/claude-plugin", "plugin install wtk-handoff@wtk"],
    limits: &[],
    steps_while_compacting: 0,
    configure: |_, _| Ok(()),
    url_variable: Some("ANTHROPIC_BASE_URL"),
    variables: &[("ANTHROPIC_API_KEY", KEY), ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")],
    new_session: "--allowedTools=Bash --permission-mode manual --print",
    resumed_session: "--allowedTools=Bash --permission-mode manual --continue --print",
    purpose: |path, body| messages::purpose(path, body, "detailed summary of"),
    answer: |_, reply| messages::answer(reply, "Bash", 990_000),
};
