//! Every credential here is fake, and put together at run time so that no scanner trips on it.

use std::{borrow::Cow, fs};

use proptest::{prelude::*, test_runner::RngSeed};
use wtk_secrets::{Masker, find, mask};

fn random(length: usize) -> String {
    "q7Zk2Xw9Rb4Tn8Vc3Jm5".chars().cycle().take(length).collect()
}

fn private_key(line_end: &str, lines: usize) -> String {
    let body = format!("{}{line_end}", random(64)).repeat(lines);
    let label = ["RSA PRIVATE", "KEY"].join(" ");
    format!("-----BEGIN {label}-----{line_end}{body}Zw=={line_end}-----END {label}-----")
}

/// The kind, the text before the secret, the secret, and the text after it.
fn credentials() -> Vec<(&'static str, &'static str, String, &'static str)> {
    let token =
        |kind, prefix: &str, length| (kind, "see ", format!("{prefix}{}", random(length)), ".");
    let chosen = || ["hunter", "2"].concat();
    vec![
        token("a GitHub token", "ghp_", 36),
        token("a GitHub token", "github_pat_", 82),
        token("a GitLab token", "glpat-", 20),
        token("an Anthropic key", "sk-ant-api03-", 95),
        token("an OpenAI key", "sk-proj-", 120),
        token("a Slack token", "xoxb-1234-5678-", 24),
        token("a Stripe key", "sk_live_", 24),
        token("a Google API key", "AIza", 35),
        token("an npm token", "npm_", 36),
        token("a PyPI token", "pypi-AgE", 90),
        token("a Hugging Face token", "hf_", 34),
        ("a GitHub token", "é\\n", format!("gho_{}", random(36)), "é"),
        ("a GitHub token", "\x1b[32m", format!("ghs_{}", random(36)), "\x1b[0m"),
        ("a GitHub token", "", format!("ghp_{:036}", 7), "!"),
        ("an AWS access key", "id=", format!("AKIA{}", random(16).to_uppercase()), ""),
        ("a JSON web token", "(", format!("eyJ{0}.eyJ{0}.{0}", random(30)), ")"),
        ("a private key", "key:\n", private_key("\n", 25), "\nnext"),
        ("a private key", "{\"pem\": \"", private_key("\\n", 3), "\"}"),
        ("a private key", "", private_key("\r\n[web] 12:00:01 ", 3), ""),
        ("a credential in a header", "-H 'Authorization: Bearer ", random(32), "'"),
        (
            "a credential in a header",
            "authorization: Basic ",
            ["dXNlcjpo", "dW50ZXIy"].concat(),
            "",
        ),
        ("a password in a URL", "postgres://app:", "p@rsnip".into(), "@db.internal/app"),
        ("a password in a URL", "redis://:", chosen(), "@localhost"),
        ("a password", "password=", chosen(), " next"),
        ("a password", "**Password:** `", chosen() + "ção", "`"),
        ("a password", "DB_PASSWORD=", "correcthorsebattery".into(), ""),
        ("a secret", "{\"client_secret\": \"", random(24), "\"}"),
        ("a secret key", "api_key: ", "0f3a".repeat(8), ","),
        ("a secret", "aws_secret_access_key = ", format!("{0}/{0}+", random(19)), ""),
        ("a token", "_authToken=", random(20), ""),
    ]
}

const HARMLESS: &str = "\
Fixed in 6d4d19c, then 3b18e512dba79e4c8300dd08aeb37f8e728b8dad
cache key: 3b18e512dba79e4c8300dd08aeb37f8e728b8dad
password: required; secret: rotated! token: expires after 15min
password: argon2id, password: 8-character minimum, reset password: 6d4d19c
password=$DB_PASSWORD token=${TOKEN_2} api_key: <your-key-here> secret: {{vault1}}
PASSWORD=changeme123 API_KEY=YOUR_API_KEY_12345 password=******** password: [masked]
secret: /run/secrets/db1 token: src/auth2/tokenstore.rs:12 DB_PASSWORD=./secrets/db.txt
password = hash256(input) token = process.env.GITHUB_TOKEN_V2 token: getAccessTokenV2FromStore
auth::token::rejects_expired_jwt256abc, password == user1234, password: Option<String2>
tests/test_password.py::test_hash2 PASSED; secret: https://vault.internal/v1/app2
postgres://user:password@host postgres://learny:learny@db mysql://app:dev@localhost
https://me:xxxxx@host https://x:${TOKEN}@host http://host:8080/a@b ssh://git@host:22 http://host:80?to=a@b
Authorization: Bearer $TOKEN, Bearer authentication, Authorization: Basic credentials
task-0123456789abcdef0123456789 sk-learn-pipeline-configuration-notes npm_config_cache hf_hub_download
ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx sk-ant-api03-... sk-your-api-key-goes-right-here
Keys start with -----BEGIN PRIVATE KEY----- since 3b18e512dba79e4c8300dd08aeb37f8e728b8dad";

fn streamed(text: &str, chunk: usize) -> String {
    let (mut masker, mut out) = (Masker::default(), Vec::new());
    text.as_bytes().chunks(chunk).for_each(|chunk| masker.push(chunk, &mut out));
    masker.finish(&mut out);
    String::from_utf8_lossy(&out).into_owned()
}

#[test]
fn each_credential_is_named_and_masked_whole() {
    for (kind, before, secret, after) in credentials() {
        let text = format!("{before}{secret}{after}");
        assert_eq!(find(&text).map(|found| found.kind), Some(kind), "{text}");
        let masked = format!("{before}[masked]{after}");
        assert_eq!(mask(&text), masked);
        assert_eq!(streamed(&text, 1), masked);
        assert_eq!(find(&masked), None, "{masked}");
    }
}

#[test]
fn prose_references_and_placeholders_are_left_alone() {
    for line in HARMLESS.lines() {
        assert_eq!(mask(line), line);
    }
    assert!(matches!(mask(HARMLESS), Cow::Borrowed(_)));
}

#[test]
fn a_credential_longer_than_the_buffer_is_masked_whole() {
    for secret in [format!("ghp_{}", random(200_000)), private_key("\n", 3000)] {
        for chunk in [997, 65_536] {
            assert_eq!(streamed(&format!("a {secret} b"), chunk), "a [masked] b");
        }
    }
}

#[test]
fn a_stream_gives_out_whole_lines_and_most_of_an_endless_one() {
    let (mut masker, mut out) = (Masker::default(), Vec::new());
    masker.push(b"one \xff\ntw", &mut out);
    assert_eq!(out, b"one \xff\n");
    masker.push(&vec![b'o'; 100_000], &mut out);
    assert!(out.len() > 80_000);
}

#[test]
fn real_planning_files_raise_no_alarm() {
    let Some(corpus) = wtk_skip::unless_sample("corpus") else { return };
    for entry in walkdir::WalkDir::new(corpus).into_iter().flatten() {
        if let Ok(text) = fs::read_to_string(entry.path()) {
            assert_eq!(find(&text), None, "{}", entry.path().display());
        }
    }
}

fn piece() -> impl Strategy<Value = String> {
    let secrets = credentials().into_iter().map(|(_, a, b, c)| format!("{a}{b}{c}"));
    let others = ["\n", " ", "é", "\"", "password=", "://", "@", "Bearer "].map(String::from);
    let filler = (0..9000_usize).prop_map(|length| "_ ".repeat(length));
    prop_oneof![
        4 => prop::sample::select(secrets.collect::<Vec<_>>()),
        4 => prop::sample::select(others.to_vec()),
        1 => filler,
    ]
}

/// Bits of every rule's syntax, to be thrown together in any order.
fn fragment() -> impl Strategy<Value = String> {
    let fragments = "password~PASS~key~token~senha~Authorization~Basic~Cookie~login~curl~mysql~echo~ -u~ -p~\
        ://~_live_~value=~ is ~ é ~ / ~ ~ ~=~=~:~;~@~&~(~,~'~\"~`~\\~«~”~ñ~\n~Kite9fly!~q7Zk2Xw9Rb4Tn8Vc3Jm5";
    let mut fragments: Vec<_> = fragments.split('~').map(String::from).collect();
    fragments.push("ç".repeat(1100));
    prop::sample::select(fragments)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn where_a_stream_is_cut_changes_nothing(pieces in prop::collection::vec(piece(), 0..16), chunk in 200..5000_usize) {
        let text = pieces.concat();
        prop_assert_eq!(streamed(&text, chunk), mask(&text));
    }

    #[test]
    fn broken_syntax_is_masked_alike_in_a_stream(fragments in prop::collection::vec(fragment(), 0..2000), chunk in 200..500_usize) {
        let text = fragments.concat();
        prop_assert_eq!(streamed(&text, chunk), mask(&text));
    }
}
