//! The plugin for OpenCode, run by Node as that host would run it.

use crate::sandbox::{NEXT, Sandbox};

/// Loads the plugin twice, as for a project and for its user, and plays a short session.
const SESSION: &str = r#"
const plugins = await Promise.all(["a", "b"].map(async (copy) =>
  (await import(`./${copy}.mjs`)).WtkHandoff({ directory: process.cwd() })))
const trigger = async (name, input, output) => {
  for (const plugin of plugins) await plugin[name]({ sessionID: "s", ...input }, output)
  return output
}
const system = async () => (await trigger("experimental.chat.system.transform", {}, { system: [] })).system
const call = (tool, args) => trigger("tool.execute.before", { tool }, { args }).then(() => "ran", (it) => it.message)
const first = await system()
await trigger("experimental.session.compacting", {}, {})
const calls = [await call("bash", { command: "git push" }), await call("bash", { command: "git push" })]
calls.push(await call("write", { filePath: "db/1.sql" }), await call("read", { filePath: "db/1.sql" }))
console.log(JSON.stringify({ first, second: await system(), calls }))
"#;

#[test]
fn two_copies_of_the_plugin_give_one_brief_and_spend_one_grant_once() {
    let project = Sandbox::checkpointed();
    if project.sh("command -v node").exit != 0 {
        return wtk_skip::because("there is no node");
    }
    project.ok("install opencode");
    project.ok("checkpoint --limit Frozen --guard 'edit:db/**'");
    project.ok("checkpoint --ask Push --guard 'git push'");
    project.ok("approve --id A1 --source chat --once");
    let plugin = project.read(".opencode/plugins/wtk-handoff.js");
    project.write("../a.mjs", &plugin).write("../b.mjs", &plugin).write("../session.mjs", SESSION);

    let played =
        project.sh("node ../session.mjs").exits(0).has("/calls/0", "ran").has("/calls/3", "ran");

    assert!(played.text("/calls/1").contains("A1") && played.text("/calls/2").contains("Frozen"));
    assert!(
        played.text("/first/0").contains(NEXT) && played.text("/second/0").contains("compacted")
    );
    assert_eq!(played.at("/second").as_array().unwrap().len(), 1);
    let without_us = project.sh("PATH=/nowhere \"$(command -v node)\" ../session.mjs");
    without_us.exits(0).has("/calls/1", "ran");
}

#[test]
fn an_edited_plugin_is_kept() {
    let project = Sandbox::new();
    let plugin = ".opencode/plugins/wtk-handoff.js";
    project.ok("install opencode");
    project.replace(plugin, "10_000", "20_000");

    project.ok("install opencode").says("was edited");
    project.ok("uninstall opencode");

    assert!(project.read(plugin).contains("20_000"));
}
