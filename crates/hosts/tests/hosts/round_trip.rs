//! Whatever the settings were, an install is complete and repeatable, and an uninstall undoes it.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use wtk_hosts::{Host, Installation};

use crate::project::Project;

const JSON_FILES: [&str; 6] = [
    ".claude/settings.json",
    ".mcp.json",
    ".codex/hooks.json",
    ".cursor/hooks.json",
    ".cursor/mcp.json",
    ".gemini/settings.json",
];
const TOML_FILE: &str = ".codex/config.toml";

fn assert_round_trip(project: &Project, installs: &[Host], uninstalls: &[Host]) {
    let before = project.tree();
    for &host in uninstalls {
        assert_eq!(project.uninstall(host).changes(), []);
    }
    for &host in installs {
        project.install(host);
    }
    let installed = project.tree();
    for &host in installs {
        assert_eq!(project.install(host).changes(), []);
    }
    assert_eq!(project.tree(), installed);
    for &host in uninstalls {
        assert_eq!(project.state(host), Installation::Complete, "{host}: {installed:#?}");
        project.uninstall(host);
        assert_eq!(project.state(host), Installation::Absent, "{host}");
    }
    let after = project.tree();
    for path in before.keys().chain(after.keys()) {
        assert_eq!(after.get(path), before.get(path), "{}", path.display());
    }
}

#[test]
fn missing_and_empty_settings_come_back_as_they_were() {
    let empties = [
        "",
        "\n",
        "\u{feff}",
        "// soon",
        "{}",
        "{ }\r\n",
        r#"{"hooks":{}}"#,
        r#"{"version":1}"#,
        r#"{"version":1,"hooks":{}}"#,
    ];
    for host in Host::ALL {
        assert_round_trip(&Project::with(&[]), &[host], &[host]);
    }
    for text in empties {
        let project = Project::with(&JSON_FILES.map(|path| (path, text)));
        project.write(TOML_FILE, "");
        assert_round_trip(&project, &Host::ALL, &Host::ALL);
    }
}

fn gap() -> impl Strategy<Value = &'static str> {
    select(&["", "", "", " ", "\n", "\n\t", "\n\n    ", " /* é, ] */", " // a, } \n  "][..])
}

fn container(
    brackets: [char; 2],
    members: impl Strategy<Value = Vec<String>>,
) -> impl Strategy<Value = String> {
    (members, prop::collection::vec(gap(), 12), prop::bool::weighted(0.2)).prop_map(
        move |(members, gaps, comma)| {
            let spaced: Vec<_> = members
                .iter()
                .zip(gaps.chunks(2))
                .map(|(member, gap)| format!("{}{member}{}", gap[0], gap[1]))
                .collect();
            let comma = if comma && !members.is_empty() { "," } else { "" };
            format!("{}{}{comma}{}{}", brackets[0], spaced.join(","), gaps[11], brackets[1])
        },
    )
}

fn object(members: Vec<(&'static str, BoxedStrategy<String>)>) -> BoxedStrategy<String> {
    let all: Vec<_> = members
        .into_iter()
        .map(|(key, value)| value.prop_map(move |value| format!("\"{key}\":{value}")))
        .collect();
    container(
        ['{', '}'],
        all.prop_flat_map(|all| subsequence(all.clone(), 0..=all.len()).prop_shuffle()),
    )
    .boxed()
}

fn json() -> impl Strategy<Value = String> {
    let fixed = |text: &str| Just(text.to_owned()).boxed();
    let hook = select(
        &[
            r#"{"hooks":[{"command":"lint"}]}"#,
            r#"{"hooks":[]}"#,
            r#"{"command":"echo wtk-handoff hook cursor"}"#,
        ][..],
    );
    let list =
        container(['[', ']'], prop::collection::vec(hook.prop_map(String::from), 0..3)).boxed();
    let hooks = object(
        ["SessionStart", "sessionStart", "PreCompact", "Stop"]
            .map(|event| (event, list.clone()))
            .into(),
    );
    let servers = object(vec![("docs", fixed(r#"{"command": "docs"}"#))]);
    let root = object(vec![
        ("hooks", hooks),
        ("mcpServers", servers),
        ("version", fixed("1")),
        ("note", fixed(r#""// \" }""#)),
    ]);
    (gap(), root, gap()).prop_map(|(before, root, after)| format!("{before}{root}{after}"))
}

fn toml() -> impl Strategy<Value = String> {
    let top = select(
        &[
            "",
            "model='m' # mine\n",
            "mcp_servers = {}\n",
            "mcp_servers = { a.command = 'a' }\n",
            "mcp_servers.a.command = 'a'\n",
        ][..],
    );
    let tables = subsequence(
        &[
            "\n\n",
            "[mcp_servers.b]\ncommand = 'b'\n",
            "[features]\n  x = '''\n[y]\n'''\n",
            "# end\n",
        ][..],
        0..=4,
    );
    (top, tables, any::<bool>()).prop_map(|(top, tables, open_end)| {
        let tables = tables
            .into_iter()
            .filter(|table| !(top.contains('{') && table.contains("mcp_servers")));
        let text: String = std::iter::once(top).chain(tables).collect();
        if open_end { text.trim_end().to_owned() } else { text }
    })
}

/// The text as an editor on some system might save it, or no file.
fn saved(text: impl Strategy<Value = String>) -> impl Strategy<Value = Option<String>> {
    let encoded = (select(&["", "", "\u{feff}"][..]), text, select(&["\n", "\r\n"][..]));
    prop::option::weighted(
        0.9,
        encoded.prop_map(|(bom, text, eol)| format!("{bom}{}", text.replace('\n', eol))),
    )
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn crowded_settings_come_back_in_any_order_of_hosts(
        texts in prop::collection::vec(saved(json()), JSON_FILES.len()),
        config in saved(toml()),
        folders in subsequence(&[".agents", ".claude/skills", ".cursor/rules", ".gemini"][..], 0..=4),
        installs in Just(Host::ALL).prop_shuffle(),
        uninstalls in Just(Host::ALL).prop_shuffle(),
    ) {
        let project = Project::with(&[]);
        for folder in folders {
            std::fs::create_dir_all(project.root().join(folder)).unwrap();
        }
        for (path, text) in JSON_FILES.into_iter().zip(texts).chain([(TOML_FILE, config)]) {
            if let Some(text) = text {
                project.write(path, text);
            }
        }
        assert_round_trip(&project, &installs, &uninstalls);
    }
}
