//! A contract's own record of who approved it.

use wtk_model::{Digest, Receipt};

use crate::page::Page;
use crate::prose::fields::{self, Field};
use crate::prose::words::{self, Names};

const SECTION: Names = &["approval", "aprovação", "aprobación"];
const APPROVED: Names =
    &["approved", "approved by", "aprovado", "aprovado por", "aprobado", "aprobado por"];
const WITHHELD: Names = &[
    "pending",
    "await*",
    "wait*",
    "if",
    "unless",
    "until",
    "once",
    "hold",
    "draft",
    "deferred",
    "unresolved",
    "rejected",
    "denied",
    "declined",
    "refused",
    "pendente",
    "pendiente",
    "aguard*",
    "rejeitad*",
    "rechazad*",
    "negad*",
];

/// The receipt of `page`: its `Approval` section, or an `Approved:` line at its top.
pub(crate) fn read(page: &Page) -> Option<Receipt> {
    let sections = page.sections(SECTION);
    let mut fields: Vec<_> =
        sections.flat_map(|section| fields::of(page, section.nodes())).collect();
    let last = |names| fields.iter().rfind(|field| field.is(names)).filter(|f| is_filled(f));
    let scope = last(&["scope", "escopo", "alcance"]).map(|scope| words::one_line(&scope.value()));
    let mut is_answered = true;
    let decision = if let Some(decision) = last(&["decision", "decisão", "decisión"]) {
        decision.statement(page)?
    } else {
        fields = fields::of(page, page.intro());
        // `Approval: not needed` is no request.
        let is_request = |field: &Field| field.is(SECTION) && words::has(&field.value(), WITHHELD);
        fields.retain(|field| {
            (field.is(APPROVED) || is_request(field)) && !says_none(&field.value())
        });
        let field = fields.last()?;
        // The line is there to be filled in when the user approves.
        is_answered = is_filled(field) && !is_yet_to_come(&field.value());
        page.statement_at(field.label, &format!("{}: {}", field.label, field.value()))
    };
    let parts = fields.iter().flat_map(|field| {
        [Digest::of([words::slug(field.label)]), Digest::of_words(page.unmarked(&field.value()).0)]
    });
    let wording = Digest::combine(parts);
    Some(Receipt { granted: is_answered && grants(&decision.text), decision, scope, wording })
}

/// Whether someone has written over the template. `pending` is an answer, though not a yes.
fn is_filled(field: &Field) -> bool {
    let value = field.value();
    let first = words::of(&value).next().unwrap_or_default();
    let prose: String = value.split('`').step_by(2).collect();
    let has_prompt = prose.split_once('<').is_some_and(|(_, rest)| {
        rest.split_once('>').is_some_and(|(prompt, _)| !prompt.contains('@'))
    });
    !(has_prompt
        || words::is_placeholder(&value)
        || words::of(&value).any(|word| matches!(word, "TODO" | "TBD"))
        || words::is(first, &["placeholder", "template", "example", "sample"])
        || says_none(&value))
}

/// Whether what follows `Approved:` starts by saying that the answer is still to be given.
fn is_yet_to_come(value: &str) -> bool {
    const STARTS: Names = &[
        "to be *",
        "to do*",
        "in review*",
        "under review*",
        "in progress*",
        "need*",
        "requested*",
        "asked*",
        "not *",
        "yyyy*",
    ];
    words::is(value.trim(), STARTS) || words::has(value, &["tbc"])
}

fn says_none(value: &str) -> bool {
    words::is(value.trim_end_matches('.'), &["none", "n/a", "na", "nothing"])
}

/// Whether `decision` says yes. What it does not clearly grant, it withholds.
fn grants(decision: &str) -> bool {
    const YES: Names = &[
        "approved",
        "approve",
        "approves",
        "accepted",
        "granted",
        "authorized",
        "authorised",
        "confirmed",
        "agreed",
        "yes",
        "ok",
        "okay",
        "lgtm",
        "go",
        "proceed",
        "build",
        "implement",
        "ship",
        "signed",
        "aprovad*",
        "aprovo*",
        "aprobad*",
        "autorizad*",
        "sim",
        "sí",
        "pode",
    ];
    const NEGATION: Names = &[
        "not", "no", "never", "t", "without", "need*", "request*", "ask*", "be", "will", "before",
        "stop", "não", "sem", "sin",
    ];
    const TAKEN_BACK: Names = &["revoked", "withdrawn", "rescinded", "revogad*", "revocad*"];
    let Some(yes) = words::of(decision).find(|word| words::is(word, YES)) else { return false };
    let (before, after) = words::split_before(decision, yes);
    // A later clause limits a grant and does not undo it: "Approved; do not push".
    let clause = after.split([';', '.', ',', '(', '—']).next().unwrap_or_default();
    let answer = after[yes.len()..].trim_start_matches([':', '-', '?', ' ']);
    !(words::has(before, NEGATION)
        || words::has(before, WITHHELD)
        || words::has(clause, WITHHELD)
        || words::has(decision, TAKEN_BACK)
        || words::is(answer.trim_end_matches('.'), &["no", "n", "false", "não", "not yet*"]))
}
