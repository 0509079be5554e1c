//! The reference's table of errors.

use std::fmt::Write as _;

use strum::VariantArray as _;
use wtk_model::ErrorCode;

use crate::exit::Exit;

const INTRODUCTION: &str = "\
# Errors

<!-- Written by `cargo xtask generate`. -->

Every `error.code` of the JSON output, with its [exit code](reference.md#output-and-exit-codes). The
`continuity` commands exit 2 on any error, as Agentit's do.

| Code | Exit | Meaning |
| --- | --- | --- |
";

pub(super) fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for code in ErrorCode::VARIANTS {
        let exit = Exit::from(code.class()) as u8;
        let _ = writeln!(page, "| `{code}` | {exit} | {} |", code.meaning());
    }
    page
}
