//! The table of rules.

use std::ops::Range;

use crate::{
    headers, logins, named,
    names::Noun,
    shapes::{self, Alphabet},
    text::{is_quote, run},
    value::{self, Strength},
};

/// How to read what follows an anchor.
#[derive(Clone, Copy)]
enum Shape {
    /// The anchor is a token's prefix; at least this many bytes of the alphabet follow.
    Token(Alphabet, usize),
    /// The anchor is inside a token; at least this many random bytes follow.
    Marked(usize),
    Jwt,
    PrivateKey,
    Authorization,
    Cookies,
    Url,
    Flag,
    Piped,
    /// A user and a password follow.
    Login,
    /// The value follows at once.
    Before(Strength),
    /// The anchor is the main word of a name.
    Named(Noun),
}

pub(crate) struct Rule {
    /// A literal of three bytes or more, at which the rule is tried.
    pub(crate) anchor: &'static [u8],
    pub(crate) kind: &'static str,
    shape: Shape,
}

const fn rule(anchor: &'static str, kind: &'static str, shape: Shape) -> Rule {
    Rule { anchor: anchor.as_bytes(), kind, shape }
}

/// Where two anchors fit at one place, the earlier row names the credential.
pub(crate) const RULES: &[Rule] = {
    use Alphabet::{Alphanumeric, Base64, Dotted, Hex, Path, Upper, UrlSafe};
    use Shape::{Marked, Named, Token};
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
        rule("glcbt-", "a GitLab token", Token(Dotted, 20)),
        rule("gloas-", "a GitLab token", Token(Dotted, 20)),
        rule("glsoat-", "a GitLab token", Token(Dotted, 20)),
        rule("glagent-", "a GitLab token", Token(Dotted, 20)),
        rule("AKIA", "an AWS access key", Token(Upper, 16)),
        rule("ASIA", "an AWS access key", Token(Upper, 16)),
        rule("sk-ant-", "an Anthropic key", Token(UrlSafe, 20)),
        rule("sk-", "an OpenAI key", Token(UrlSafe, 20)),
        rule("gsk_", "a Groq key", Token(Alphanumeric, 30)),
        rule("xai-", "an xAI key", Token(Alphanumeric, 40)),
        rule("pplx-", "a Perplexity key", Token(Alphanumeric, 40)),
        rule("r8_", "a Replicate token", Token(Alphanumeric, 30)),
        rule("nvapi-", "an NVIDIA key", Token(UrlSafe, 40)),
        rule("lsv2_", "a LangSmith key", Token(UrlSafe, 30)),
        rule("pcsk_", "a Pinecone key", Token(UrlSafe, 30)),
        rule("tvly-", "a Tavily key", Token(UrlSafe, 24)),
        rule("hf_", "a Hugging Face token", Token(Alphanumeric, 30)),
        rule("xox", "a Slack token", Token(UrlSafe, 22)),
        rule("xapp-", "a Slack token", Token(UrlSafe, 20)),
        rule("hooks.slack.com/", "a Slack webhook", Token(Path, 40)),
        rule("discord.com/api/webhooks/", "a Discord webhook", Token(Path, 40)),
        rule("discordapp.com/api/webhooks/", "a Discord webhook", Token(Path, 40)),
        rule("IncomingWebhook/", "a Teams webhook", Token(Path, 32)),
        rule("sk_live_", "a Stripe key", Token(Alphanumeric, 16)),
        rule("sk_test_", "a Stripe key", Token(Alphanumeric, 16)),
        rule("rk_live_", "a Stripe key", Token(Alphanumeric, 16)),
        rule("rk_test_", "a Stripe key", Token(Alphanumeric, 16)),
        rule("whsec_", "a Stripe webhook secret", Token(Base64, 24)),
        rule("AIza", "a Google API key", Token(UrlSafe, 35)),
        rule("GOCSPX-", "a Google client secret", Token(UrlSafe, 24)),
        rule("ya29.", "a Google access token", Token(Dotted, 30)),
        rule("1//0", "a Google refresh token", Token(UrlSafe, 40)),
        rule("npm_", "an npm token", Token(Alphanumeric, 36)),
        rule("pypi-Ag", "a PyPI token", Token(UrlSafe, 40)),
        rule("rubygems_", "a RubyGems key", Token(Alphanumeric, 40)),
        rule("dckr_", "a Docker token", Token(UrlSafe, 24)),
        rule("AKCp", "a JFrog key", Token(Alphanumeric, 60)),
        rule("SG.", "a SendGrid key", Token(Dotted, 40)),
        rule("key-", "a Mailgun key", Token(Hex, 32)),
        rule("xkeysib-", "a Brevo key", Token(UrlSafe, 40)),
        rule("dop_v1_", "a DigitalOcean token", Token(Alphanumeric, 40)),
        rule("doo_v1_", "a DigitalOcean token", Token(Alphanumeric, 40)),
        rule("dor_v1_", "a DigitalOcean token", Token(Alphanumeric, 40)),
        rule("hvs.", "a Vault token", Token(UrlSafe, 24)),
        rule("hvb.", "a Vault token", Token(UrlSafe, 24)),
        rule("hvr.", "a Vault token", Token(UrlSafe, 24)),
        rule("dp.st.", "a Doppler token", Token(Dotted, 30)),
        rule("dp.pt.", "a Doppler token", Token(Dotted, 30)),
        rule("ops_eyJ", "a 1Password token", Token(Base64, 40)),
        rule("AGE-SECRET-KEY-", "an age key", Token(Alphanumeric, 40)),
        rule("sbp_", "a Supabase key", Token(UrlSafe, 30)),
        rule("sb_secret_", "a Supabase key", Token(UrlSafe, 20)),
        rule("pscale_", "a PlanetScale token", Token(Dotted, 30)),
        rule("dapi", "a Databricks token", Token(Hex, 32)),
        rule("re_", "a Resend key", Token(UrlSafe, 32)),
        rule("rnd_", "a Render key", Token(Alphanumeric, 24)),
        rule("nfp_", "a Netlify token", Token(Alphanumeric, 30)),
        rule("fm2_", "a Fly.io token", Token(Base64, 40)),
        rule("fo1_", "a Fly.io token", Token(UrlSafe, 40)),
        rule("HRKU-", "a Heroku key", Token(UrlSafe, 30)),
        rule("pul-", "a Pulumi token", Token(Alphanumeric, 40)),
        rule("tskey-", "a Tailscale key", Token(UrlSafe, 24)),
        rule("shpat_", "a Shopify token", Token(Alphanumeric, 32)),
        rule("shpca_", "a Shopify token", Token(Alphanumeric, 32)),
        rule("shppa_", "a Shopify token", Token(Alphanumeric, 32)),
        rule("shpss_", "a Shopify token", Token(Alphanumeric, 32)),
        rule("sq0atp-", "a Square token", Token(UrlSafe, 22)),
        rule("sq0csp-", "a Square token", Token(UrlSafe, 40)),
        rule("ATATT", "an Atlassian token", Token(UrlSafe, 40)),
        rule("ATBB", "an Atlassian token", Token(Alphanumeric, 28)),
        rule("ntn_", "a Notion token", Token(Alphanumeric, 40)),
        rule("secret_", "a Notion token", Token(Alphanumeric, 40)),
        rule("figd_", "a Figma token", Token(UrlSafe, 30)),
        rule("PMAK-", "a Postman key", Token(UrlSafe, 40)),
        rule("glsa_", "a Grafana token", Token(UrlSafe, 32)),
        rule("glc_", "a Grafana token", Token(Base64, 32)),
        rule("sntrys_", "a Sentry token", Token(Base64, 40)),
        rule("sntryu_", "a Sentry token", Token(Alphanumeric, 40)),
        rule("NRAK-", "a New Relic key", Token(Alphanumeric, 27)),
        rule("sqp_", "a SonarQube token", Token(Alphanumeric, 40)),
        rule("squ_", "a SonarQube token", Token(Alphanumeric, 40)),
        rule("CCIPAT_", "a CircleCI token", Token(UrlSafe, 40)),
        rule("sk_", "a secret key", Token(UrlSafe, 28)),
        rule("sk.eyJ", "a secret key", Token(Dotted, 40)),
        // Many providers build a token as `NAME_live_RANDOM`, or mark it in the middle.
        rule("_live_", "a token", Marked(20)),
        rule("_test_", "a token", Marked(20)),
        rule("_pat_", "a token", Marked(20)),
        rule("_sk_", "a token", Marked(20)),
        rule("_api_", "a token", Marked(20)),
        rule("_key_", "a token", Marked(20)),
        rule("_token_", "a token", Marked(20)),
        rule("_secret_", "a token", Marked(20)),
        rule(".atlasv1.", "a Terraform token", Marked(40)),
        rule("8Q~", "an Azure client secret", Marked(30)),
        rule(":AA", "a Telegram token", Marked(32)),
        rule("eyJ", "a JSON web token", Shape::Jwt),
        rule("-----BEGIN ", "a private key", Shape::PrivateKey),
        rule("authorization", "a credential in a header", Shape::Authorization),
        rule("cookie", "a cookie", Shape::Cookies),
        rule("bearer ", "a bearer token", Shape::Before(Strength::Generated)),
        rule("identified by ", "a password", Shape::Before(Strength::Chosen)),
        rule("://", "a password in a URL", Shape::Url),
        rule("login", "a password", Shape::Login),
        rule("log in", "a password", Shape::Login),
        rule("account", "a password", Shape::Login),
        rule("auth", "a password", Shape::Login),
        rule("echo ", "a password", Shape::Piped),
        rule(" -p", "a password in a command", Shape::Flag),
        rule(" -u", "a password in a command", Shape::Flag),
        rule(" -a", "a password in a command", Shape::Flag),
        rule(" -b", "a cookie", Shape::Flag),
        rule(" -w", "a password in a command", Shape::Flag),
        rule(" --user", "a password in a command", Shape::Flag),
        rule("password", "a password", Named(Noun::Password)),
        rule("passwd", "a password", Named(Noun::Password)),
        rule("passphrase", "a password", Named(Noun::Password)),
        rule("passcode", "a password", Named(Noun::Password)),
        rule("senha", "a password", Named(Noun::Password)),
        rule("contraseña", "a password", Named(Noun::Password)),
        rule("contrasena", "a password", Named(Noun::Password)),
        rule("pass", "a password", Named(Noun::ShortPassword)),
        rule("pwd", "a password", Named(Noun::ShortPassword)),
        rule("_pw", "a password", Named(Noun::ShortPassword)),
        rule("psk", "a password", Named(Noun::ShortPassword)),
        rule("secret", "a secret", Named(Noun::Secret)),
        rule("secreto", "a secret", Named(Noun::Secret)),
        rule("segredo", "a secret", Named(Noun::Secret)),
        rule("credential", "a credential", Named(Noun::Secret)),
        rule("credentials", "a credential", Named(Noun::Secret)),
        rule("credenciais", "a credential", Named(Noun::Secret)),
        rule("credencial", "a credential", Named(Noun::Secret)),
        rule("credenciales", "a credential", Named(Noun::Secret)),
        rule("creds", "a credential", Named(Noun::Secret)),
        rule("token", "a token", Named(Noun::Token)),
        rule("_pat", "a token", Named(Noun::Token)),
        rule("cookie", "a cookie", Named(Noun::Token)),
        rule("jsessionid", "a cookie", Named(Noun::Token)),
        rule("phpsessid", "a cookie", Named(Noun::Token)),
        rule("key", "a secret key", Named(Noun::Key)),
        rule("chave", "a secret key", Named(Noun::Key)),
        rule("clave", "a secret key", Named(Noun::Key)),
        rule("llave", "a secret key", Named(Noun::Key)),
        rule("auth", "a token", Named(Noun::Key)),
        rule("_salt", "a secret key", Named(Noun::Key)),
        rule("pepper", "a secret key", Named(Noun::Key)),
        rule("sig", "a signature in a URL", Named(Noun::Parameter)),
        rule("signature", "a signature in a URL", Named(Noun::Parameter)),
        rule("?code=", "a code in a URL", Shape::Before(Strength::Hint)),
    ]
};

impl Rule {
    /// The secret that this rule finds, if its anchor stands at `at`.
    pub(crate) fn secret(&self, text: &[u8], at: usize) -> Option<Range<usize>> {
        let anchor = at..at + self.anchor.len();
        let written = text.get(anchor.clone())?;
        // Setting the bit for case also takes `ñ` for `Ñ`.
        if !written.iter().zip(self.anchor).all(|(a, b)| a | 0x20 == b | 0x20) {
            return None;
        }
        let exact = written == self.anchor;
        match self.shape {
            Shape::Token(alphabet, least) if exact => shapes::token(text, anchor, alphabet, least),
            Shape::Marked(least) if exact => shapes::marked(text, anchor, least),
            Shape::Jwt if exact => shapes::jwt(text, at),
            Shape::PrivateKey if exact => shapes::private_key(text, anchor),
            Shape::Token(..) | Shape::Marked(_) | Shape::Jwt | Shape::PrivateKey => None,
            Shape::Authorization => headers::authorization(text, anchor.end),
            Shape::Cookies => headers::cookies(text, anchor.end),
            Shape::Url => logins::in_url(text, anchor.end),
            Shape::Flag => logins::after_flag(text, at + 1),
            Shape::Login => logins::after_user(text, anchor.end),
            Shape::Piped => logins::piped(text, anchor.end),
            Shape::Before(strength) => {
                let quote = run(&text[anchor.end..], 1, is_quote);
                value::secret_at(text, anchor.end + quote.len(), strength)
            }
            Shape::Named(noun) => named::secret(text, anchor, noun),
        }
    }
}
