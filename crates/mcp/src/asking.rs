//! Asks the person through the host, where the host offers that.
//!
//! From 2026-07-28 on, the call returns the question and the host repeats the call with the answer.
//! Before that, the server sends a request of its own while the call waits.

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ElicitRequest, InputRequest, InputRequiredResult,
    ProtocolVersion, ServerRequest,
};
use rmcp::service::RequestContext;
use serde_json::{Value, json};
use wtk_model::Digest;

/// The name of the question, and of its one field.
const APPROVE: &str = "approve";

/// What the person has been asked for one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Asking {
    /// The host has no way to ask.
    Impossible,
    NotYet,
    /// `question` is the digest of what was asked, where the host tells. Some hosts decline or cancel
    /// with nobody there, so only a filled-in form gives an `answer`.
    Done {
        question: Option<String>,
        answer: Option<bool>,
    },
}

impl Asking {
    pub(crate) fn of(
        request: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Self {
        if let Some(responses) = &request.input_responses {
            let answer = responses.get(APPROVE).and_then(answer_in);
            return Self::Done { question: request.request_state.clone(), answer };
        }
        match context.client_capabilities().and_then(|it| it.elicitation) {
            Some(modes) if modes.form.is_some() || modes.url.is_none() => Self::NotYet,
            _ => Self::Impossible,
        }
    }

    /// Whether `question` is still to be put. An answer to another is none to this.
    pub(crate) fn is_due(&self, question: &str) -> bool {
        match self {
            Self::Impossible => false,
            Self::NotYet => true,
            Self::Done { question: asked, .. } => {
                asked.as_ref().is_some_and(|it| *it != digest(question))
            }
        }
    }
}

/// Puts `question`, and gives the answer; or else the response that has the host put it.
pub(crate) async fn ask(
    question: &str,
    context: &RequestContext<RoleServer>,
) -> Result<Asking, CallToolResponse> {
    let field = json!({ "type": "boolean", "title": "Approve", "description": "Yes grants it, and no denies it" });
    let schema =
        json!({ "type": "object", "properties": { APPROVE: field }, "required": [APPROVE] });
    let params = json!({ "mode": "form", "message": question, "requestedSchema": schema });
    let form = ElicitRequest::new(
        serde_json::from_value(params).expect("the form is as the protocol asks"),
    );

    if context.protocol_version().is_some_and(|it| it >= ProtocolVersion::V_2026_07_28) {
        let requests = [(APPROVE.to_owned(), InputRequest::Elicitation(form))].into();
        return Err(InputRequiredResult::new(Some(requests), Some(digest(question))).into());
    }
    let sent = context.peer.send_request(ServerRequest::ElicitRequest(form));
    let response = context.ct.run_until_cancelled(sent).await.and_then(Result::ok);
    Ok(Asking::Done { question: None, answer: response.and_then(|it| answer_in(&json!(it))) })
}

fn answer_in(response: &Value) -> Option<bool> {
    response["content"][APPROVE].as_bool().filter(|_| response["action"] == "accept")
}

fn digest(question: &str) -> String {
    Digest::of([question]).to_string()
}
