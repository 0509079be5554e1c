//! The table of rules, and the one pass over the text that tries them.

use std::ops::Range;

use crate::{
    Credential,
    context::{self, Strength},
    shapes::{self, Alphabet},
};

/// How to read what follows an anchor.
#[derive(Clone, Copy)]
enum Shape {
    /// The anchor is a token's prefix; at least this many bytes of the alphabet follow.
    Token(Alphabet, usize),
    Jwt,
    PrivateKey,
    Bearer,
    Basic,
    Url,
    /// The anchor ends the name in `name = value`.
    Assignment(Strength),
}

struct Rule {
    /// A literal of three bytes or more, at which the rule is tried.
    anchor: &'static [u8],
    kind: &'static str,
    shape: Shape,
}

const fn rule(anchor: &'static str, kind: &'static str, shape: Shape) -> Rule {
    Rule { anchor: anchor.as_bytes(), kind, shape }
}

/// Where two anchors fit at one place, the earlier row names the credential.
const RULES: &[Rule] = {
    use Alphabet::{Alphanumeric, Dotted, Path, Upper, UrlSafe};
    use Shape::{Assignment, Token};
    &[
        rule("ghp_", "a GitHub token", Token(Alphanumeric, 30)),
        rule("gho_", "a GitHub token", Token(Alphanumeric, 30)),
        rule("ghu_", "a GitHub token", Token(Alphanumeric, 30)),
        rule("ghs_", "a GitHub token", Token(Dotted, 30)),
        rule("ghr_", "a GitHub token", Token(Alphanumeric, 30)),
        rule("github_pat_", "a GitHub token", Token(UrlSafe, 30)),
        rule("glpat-", "a GitLab token", Token(Dotted, 20)),
        rule("gldt-", "a GitLab token", Token(Dotted, 20)),
        rule("glrt-", "a GitLab token", Token(Dotted, 20)),
        rule("glptt-", "a GitLab token", Token(Dotted, 20)),
        rule("AKIA", "an AWS access key", Token(Upper, 16)),
        rule("ASIA", "an AWS access key", Token(Upper, 16)),
        rule("sk-ant-", "an Anthropic key", Token(UrlSafe, 20)),
        rule("sk-", "an OpenAI key", Token(UrlSafe, 20)),
        rule("xoxa-", "a Slack token", Token(UrlSafe, 20)),
        rule("xoxb-", "a Slack token", Token(UrlSafe, 20)),
        rule("xoxe-", "a Slack token", Token(UrlSafe, 20)),
        rule("xoxp-", "a Slack token", Token(UrlSafe, 20)),
        rule("xoxr-", "a Slack token", Token(UrlSafe, 20)),
        rule("xoxs-", "a Slack token", Token(UrlSafe, 20)),
        rule("xapp-", "a Slack token", Token(UrlSafe, 20)),
        rule("hooks.slack.com/services/", "a Slack webhook", Token(Path, 40)),
        rule("sk_live_", "a Stripe key", Token(Alphanumeric, 16)),
        rule("sk_test_", "a Stripe key", Token(Alphanumeric, 16)),
        rule("rk_live_", "a Stripe key", Token(Alphanumeric, 16)),
        rule("rk_test_", "a Stripe key", Token(Alphanumeric, 16)),
        rule("whsec_", "a Stripe webhook secret", Token(Path, 24)),
        rule("AIza", "a Google API key", Token(UrlSafe, 35)),
        rule("GOCSPX-", "a Google client secret", Token(UrlSafe, 24)),
        rule("ya29.", "a Google access token", Token(Dotted, 30)),
        rule("npm_", "an npm token", Token(Alphanumeric, 36)),
        rule("pypi-AgE", "a PyPI token", Token(UrlSafe, 40)),
        rule("hf_", "a Hugging Face token", Token(Alphanumeric, 30)),
        rule("eyJ", "a JSON web token", Shape::Jwt),
        rule("-----BEGIN ", "a private key", Shape::PrivateKey),
        rule("bearer ", "a bearer token", Shape::Bearer),
        rule("basic ", "a password in a Basic header", Shape::Basic),
        rule("://", "a password in a URL", Shape::Url),
        rule("password", "a password", Assignment(Strength::Chosen)),
        rule("passwd", "a password", Assignment(Strength::Chosen)),
        rule("passphrase", "a password", Assignment(Strength::Chosen)),
        rule("_pass", "a password", Assignment(Strength::Chosen)),
        rule("_pwd", "a password", Assignment(Strength::Chosen)),
        rule("secret", "a secret", Assignment(Strength::Chosen)),
        rule("token", "a token", Assignment(Strength::Generated)),
        rule("key", "a secret key", Assignment(Strength::Key)),
    ]
};

const SLOT_BITS: u32 = 14;

/// Which slots the anchors' first three bytes hash to. The compiler fills it in, where a regex or
/// an Aho-Corasick automaton would have to be built at each start of the program.
static ANCHOR_SLOTS: [bool; 1 << SLOT_BITS] = {
    let mut slots = [false; 1 << SLOT_BITS];
    let mut row = 0;
    while row < RULES.len() {
        let anchor = RULES[row].anchor;
        slots[slot([anchor[0], anchor[1], anchor[2], 0])] = true;
        row += 1;
    }
    slots
};

/// Hashes the first three bytes, whatever their case. It takes four, which are a single load.
const fn slot(bytes: [u8; 4]) -> usize {
    let folded = (u32::from_le_bytes(bytes) | 0x0020_2020) << 8;
    (folded.wrapping_mul(0x9E37_79B1) >> (u32::BITS - SLOT_BITS)) as usize
}

/// The first credential whose anchor starts in `within`. Rules see the text around it too.
pub(crate) fn scan(text: &[u8], within: Range<usize>) -> Option<Credential> {
    let searched = &text[..text.len().min(within.end + 3)];
    let mut at = within.start;
    loop {
        at += searched.get(at..)?.array_windows().position(|&start| ANCHOR_SLOTS[slot(start)])?;
        let initial = text[at].to_ascii_lowercase();
        let found = RULES
            .iter()
            .filter(|rule| rule.anchor[0].to_ascii_lowercase() == initial)
            .find_map(|rule| Some(Credential { kind: rule.kind, range: rule.secret(text, at)? }));
        if found.is_some() {
            return found;
        }
        at += 1;
    }
}

impl Rule {
    fn secret(&self, text: &[u8], at: usize) -> Option<Range<usize>> {
        let anchor = at..at + self.anchor.len();
        let written = text.get(anchor.clone())?;
        let exact = written == self.anchor;
        match self.shape {
            Shape::Token(alphabet, least) if exact => shapes::token(text, anchor, alphabet, least),
            Shape::Jwt if exact => shapes::jwt(text, at),
            Shape::PrivateKey if exact => shapes::private_key(text, anchor),
            _ if !written.eq_ignore_ascii_case(self.anchor) => None,
            Shape::Token(..) | Shape::Jwt | Shape::PrivateKey => None,
            Shape::Bearer => context::bearer(text, anchor.end),
            Shape::Basic => context::basic(text, anchor),
            Shape::Url => context::url_password(text, anchor.end),
            Shape::Assignment(strength) => context::assignment(text, anchor, strength),
        }
    }
}
