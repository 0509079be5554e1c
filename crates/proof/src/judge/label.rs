//! Output that another program has labelled.

/// `line` without the label that Turborepo, pnpm or Docker Compose puts before a program's output.
pub(super) fn unlabelled(line: &str) -> &str {
    let Some(space) = line.bytes().take(64).position(|byte| byte == b' ') else { return line };
    let (label, rest) = (&line[..space], &line[space + 1..]);
    if label.ends_with(':') && label.contains(":test") {
        return rest;
    }
    let labelled =
        rest.strip_prefix("test: ").or_else(|| rest.trim_ascii_start().strip_prefix("| "));
    labelled.filter(|_| !label.is_empty()).unwrap_or(line)
}
