//! Real projects' files, which are kept beside the checkout because they are not ours.

use std::fs;

use crate::sandbox::{Sandbox, only_inserts};

#[test]
fn every_real_file_is_read_checkpointed_and_recovered() {
    let Some(corpus) = wtk_skip::unless_sample("corpus") else { return };
    let table = fs::read_to_string(corpus.join("EXPECTED.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let [folder, path, route, checks, heading] = row[..] else { panic!("{row:?}") };
        let project = Sandbox::unborn();
        if route == "agentit" {
            project.write(".config/wtk-handoff.toml", format!("state_file = {path:?}\n"));
        }
        let before = project.copy_in(&corpus.join(folder)).commit("Import").snapshot();

        let recovery = project.json(["recover", path]).has("/task/route", route);
        assert_eq!(recovery.each("checks", "id").join(","), checks.trim_matches('-'), "{row:?}");
        assert!(project.run(["recover", path]).stdout.len() <= 8_000, "{row:?}");
        before.assert_unchanged();

        let original = project.bytes(path);
        project.ok(["checkpoint", path, "--next", "Go on", "--limit", "No push"]);
        assert!(only_inserts(&original, &project.bytes(path)), "{row:?}");
        let text = project.read(path);
        let above = text.split("<!-- wtk-handoff:begin").next().unwrap();
        assert_eq!(above.trim_end().lines().last(), Some(heading), "{row:?}");

        let recovery = project.json(["recover", path]).has("/next/text", "Go on");
        let recovery = recovery.has("/limits/0/text", "No push");
        assert!(!recovery.codes().iter().any(|code| code.ends_with("-changed")), "{recovery}");
    }
}
