//! Any bytes as the log of each agent: damage hides no later turn, a growing log keeps its
//! numbers, nothing shown can steer a terminal, and a search finds the words that are shown.

#![no_main]

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, from_value, json};
use tempfile::TempDir;
use wtk_history::{Content, History, Last, Provider, Roots, SessionLog, Transcript};
use wtk_store::Store;

const LATE: &str = "2030-01-01T00:00:00Z";

static HOME: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().expect("a temporary folder"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let message = json!({"type": "message", "role": "user", "content": "The last"});
    let codex = [
        json!({"type": "session_meta", "payload": {"id": "s", "cwd": "/app"}}),
        json!({"type": "response_item", "timestamp": LATE, "payload": message}),
    ];
    let claude = [
        json!({"type": "system", "sessionId": "s", "cwd": "/app"}),
        json!({"type": "user", "timestamp": LATE, "message": message}),
    ];
    check(Provider::Codex, "sessions/rollout-2026-01-01T00-00-00-s.jsonl", &codex, bytes);
    check(Provider::Claude, "projects/app/s.jsonl", &claude, bytes);
});

fn check(provider: Provider, file: &str, [header, last]: &[Value; 2], bytes: &[u8]) {
    let (home, source) = (HOME.path(), format!("{provider}/s"));
    let history = History {
        roots: Roots::locate(|_| Some(home.into()), None),
        folders: vec!["/app".into()],
        was_worktree: Box::new(|_| false),
        store: &Store::at(home),
        project: "",
        last: &Last::in_memory(),
        now: Timestamp::UNIX_EPOCH.to_zoned_datetime(TimeZone::UTC),
        current_sessions: Vec::new(),
        budget: None,
        progress: &|_| {},
        is_cancelled: &|| false,
    };
    let path = home.join(file);
    let mut log = [format!("{header}\n").as_bytes(), bytes].concat();
    write(&path, &log);
    let before = show(&history, &source);
    for turn in &before {
        assert!(!turn.content.contains(|c: char| c.is_control() && !"\n\t".contains(c)));
        assert_is_found(&history, provider, turn);
    }

    log.extend(format!("\n{last}\n").bytes());
    write(&path, &log);
    let after = show(&history, &source);
    let numbered = after.iter().filter(|turn| !turn.reference.contains("/s/b")).count();
    let newest = after.iter().find(|turn| turn.reference == format!("{source}/{numbered}"));
    assert!(newest.is_some_and(|turn| turn.content.starts_with("The last")));
    // A queued prompt goes to the turn in which the agent next works.
    // Codex's echoes stand in for its messages only while it has logged none.
    let text = String::from_utf8_lossy(bytes);
    if !text.contains("event_msg") && !text.contains("queue-operation") && !bytes.contains(&b'\\') {
        let is_kept = |old: &Content| {
            after.iter().any(|new| (&new.reference, &new.content) == (&old.reference, &old.content))
        };
        assert!(after.len() == before.len() + 1 && before.iter().all(is_kept));
    }

    let transcript = Transcript { provider, path: Some(&path), session: None };
    let log = SessionLog::of(&history.roots, transcript).expect("the log is there");
    let said = log.account(Some(Timestamp::UNIX_EPOCH), &|_| true).messages;
    assert_eq!(said.last().map(|message| message.text.as_str()), Some("The last"));
    transcript.context_percent(Some(1_000));
}

/// The prefilter rejects logs by their bytes, and must never reject one that shows the word.
fn assert_is_found(history: &History, provider: Provider, turn: &Content) {
    let mut words = turn.content.split(|c: char| !c.is_alphanumeric());
    let is_word = |word: &&str| word.len() > 1 && word.is_ascii();
    let Some(word) = words.rfind(is_word).filter(|_| !turn.content.contains("<:tool:")) else {
        return;
    };
    let search = json!({"source": provider, "query": word, "limit": usize::MAX});
    let found = history.search(&from_value(search).expect("a search")).expect("a result");
    assert!(found.anchors.contains(&turn.reference), "{word} in {:?}", turn.content);
}

fn show(history: &History, source: &str) -> Vec<Content> {
    let request = from_value(json!({"source": source})).expect("a request");
    history.show(&request).expect("the session is there").contents.unwrap_or_default()
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().expect("a folder")).expect("a folder for the log");
    fs::write(path, bytes).expect("the log is written");
}
