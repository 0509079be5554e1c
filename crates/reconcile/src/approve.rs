//! Putting a person's answer on record.

use schemars::JsonSchema;
use serde::Deserialize;
use wtk_model::report::RECEIPT;
use wtk_model::{
    Answer, Cover, Detail, ErrorCode, Grant, ItemKind, ReceiptCover, Said, Witness, words,
};

use crate::checkpoint::put;
use crate::terms::{digests, terms};
use crate::text::{Many, clean};
use crate::{Amended, Refusal, TaskState};

/// A person's answer to a request for approval.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ApproveRequest {
    /// The request that was answered, such as A1; `receipt` for the contract's own.
    pub id: Option<String>,
    /// In place of an id: what was asked and answered at once.
    pub scope: Option<String>,
    /// Where the person gave the answer, such as "chat, 2 January".
    pub source: String,
    /// Files or folders that the yes is for. An edit outdates it; in the task's own plan, only one that removes or rewords a term.
    #[serde(default)]
    pub covers: Many,
    /// The answer was no.
    #[serde(default)]
    pub deny: bool,
    /// The yes is for one guarded call, which spends it.
    #[serde(default)]
    pub once: bool,
    /// The ref of the user's message with the answer, or `latest` for this session's last.
    pub witness: Option<String>,
}

/// Records the answer, and says which approval it is. `covers` is what the covered paths hold now.
pub fn approve(
    task_state: &TaskState<'_>,
    request: &ApproveRequest,
    covers: Vec<Cover>,
    witness: Option<Witness>,
) -> Result<(Amended, String), Refusal> {
    let source = clean("--source", &request.source)?;
    if request.deny && !covers.is_empty() {
        let help = "leave out --covers: a denial stands until it is answered again or dropped";
        return Err(Refusal::new(ErrorCode::Usage, "a denial covers no files", help));
    }
    let is_receipt = request.id.as_ref().is_some_and(|id| id.eq_ignore_ascii_case(RECEIPT));
    if request.once && (request.deny || is_receipt) {
        let message = "--once is for a yes to a request that has guards";
        return Err(Refusal::new(ErrorCode::Usage, message, "leave it out"));
    }
    let mut record = task_state.record.clone();
    let unknown = |id| {
        let known = task_state.approvals().into_iter().map(|approval| approval.id);
        task_state.unknown(ErrorCode::UnknownId, "approval", id, known)
    };
    let id = match (request.id.as_deref(), &request.scope) {
        (Some(id), None) if is_receipt => {
            let stated = task_state.contract.receipt.as_ref();
            let removed = || record.books.receipt.as_ref().map(|cover| cover.wording);
            let wording =
                stated.map(|it| it.wording).or_else(removed).ok_or_else(|| unknown(id))?;
            if request.deny {
                let help = match stated {
                    Some(receipt) => format!("change its decision at {}", receipt.decision.source),
                    None => "put its Approval section back, with the decision".into(),
                };
                return Err(Refusal::new(
                    ErrorCode::Usage,
                    "the receipt belongs to the contract",
                    help,
                ));
            }
            let changes = vec![format!("The contract was approved: {source}")];
            let terms = digests(&terms(&task_state.contract));
            record.books.receipt =
                Some(ReceiptCover { wording, terms, renewed: Some(source), witness });
            return Ok((Amended { record, changes }, RECEIPT.into()));
        }
        (Some(id), None) => task_state
            .item(id)
            .filter(|it| it.id().kind == ItemKind::Approval)
            .ok_or_else(|| unknown(id))?
            .id(),
        (None, Some(scope)) => {
            put(&mut record, clean("--scope", scope)?, Detail::Approval(Answer::Pending))?.0
        }
        _ => {
            let help = "--id answers a request on record; --scope asks and answers at once";
            return Err(Refusal::new(ErrorCode::Usage, "give one of --id and --scope", help));
        }
    };

    let word = match request {
        ApproveRequest { deny: true, .. } => "denied",
        ApproveRequest { once: true, .. } => "granted once",
        _ => "granted",
    };
    let mut changes = Vec::new();
    record.books.answered.insert(id, task_state.occasion(task_state.next_action().as_deref()));
    if let Some(item) = record.item_mut(id) {
        changes.push(format!("{id} {word}: {} ({source})", words::clip(&item.text, 200)));
        let said = Said { source, witness };
        item.detail = Detail::Approval(if request.deny {
            Answer::Denied(said)
        } else {
            Answer::Granted(Grant { said, covers, is_once: request.once })
        });
    }
    Ok((Amended { record, changes }, id.to_string()))
}
