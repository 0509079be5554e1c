//! The shell code that writes marks.
//!
//! It has no line end, so that line numbers and here-documents stay as they are. Only the preamble
//! has backslashes, so that the rest reads the same inside backquotes.

/// The file descriptor through which marks reach us, wherever the line sends its own output. None if
/// the line may use them all.
pub(super) fn free_descriptor(line: &str) -> Option<u8> {
    [8, 7, 6, 9, 5, 4, 3].into_iter().find(|number| {
        let uses = [format!("{number}>"), format!("{number}<"), format!("&{number}")];
        !uses.iter().any(|it| line.contains(it))
    })
}

/// The functions that the marks call, for the start of each shell.
///
/// A mark is one short write, so that no other output gets into it. A stage of a pipeline runs in a
/// further subshell: `set -e`, `exit` and `exec` end that one, and the outer one reports its status.
pub(super) fn preamble(descriptor: u8) -> String {
    [
        &format!(r#"__wtk() {{ command printf '\036wtk %.3000s\036' "$2" >&{descriptor}; "#),
        r#"return "$1"; }; "#,
        r#"__wtk_words() { command printf '%s\037' "$@"; command printf '\035'; }; "#,
        "__wtk_enter() { __wtk_status=$? __wtk_flags=$-; set +e; }; ",
        r#"__wtk_resume() { case $__wtk_flags in *e*) set -e;; esac; return "$__wtk_status"; }; "#,
    ]
    .concat()
}

pub(super) fn step() -> String {
    mark("step")
}

/// `expanded` is the shell code of a site's words and of its other words, if any has a variable.
pub(super) fn start(site: usize, expanded: Option<[String; 2]>) -> String {
    let words = match expanded {
        // In a subshell, an expansion such as `${a:=b}` changes nothing.
        Some([words, others]) => {
            format!(r#"$(set +u; __wtk_words "$PWD"; __wtk_words {words}; __wtk_words {others})"#)
        }
        None => "${PWD-}".to_owned(),
    };
    mark(&format!("start {site} {words}"))
}

/// Asks whether this shell reads `&>` as `&` and `>`, as POSIX does. If so, the probe prints.
pub(super) fn bash_redirection(site: usize) -> String {
    mark(&format!("detached {site} $(echo yes &>/dev/null)"))
}

pub(super) fn end(site: usize) -> String {
    mark(&format!("end {site} $?"))
}

pub(super) fn stage_end(pipe: usize, stage: usize) -> String {
    mark(&format!("stage {pipe} {stage} $?"))
}

/// Opens the further subshell of a stage.
pub(super) fn stage_start() -> String {
    format!("{}; ( {}", unnoticed("__wtk_enter"), unnoticed("__wtk_resume"))
}

/// `text` as one word of the shell.
pub(super) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r#"'"'"'"#))
}

fn mark(text: &str) -> String {
    unnoticed(&format!(r#"__wtk "$?" "{text}""#))
}

/// Calls a function that gives back the last status. Before `&&`, that status does not trip `set -e`.
/// Bash's `$_` is handed on as the last argument, and the trace of `set -x` is thrown away.
fn unnoticed(call: &str) -> String {
    format!(r#"{{ {call} "${{_-}}" && : "${{_-}}"; }} 2>/dev/null && : "${{_-}}""#)
}
