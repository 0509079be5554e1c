use wtk_artifacts::{own_text, place_block};
use wtk_model::Layout;

use crate::{BLOCK, STATE, read, task};

#[test]
fn a_write_leaves_the_users_own_text_as_it_was() {
    for (text, own) in [
        ("", ""),
        ("# A", "# A"),
        ("# A\r\n\r\n\r\n", "# A"),
        ("# A\n\n## Handoff", "# A"),
        ("## Handoff\nMine\n", "## Handoff\nMine"),
        ("## Handoff\n\n\n    Mine\n", "## Handoff\n    Mine"),
        ("## Handoff\n## Next\n", "## Handoff\n## Next"),
        ("## Handoff notes\n", "## Handoff notes"),
        ("```\nopen", "```\nopen\n```"),
    ] {
        let first = place_block(text, BLOCK);
        let second = place_block(&first, &BLOCK.replace("task=a", "task=b"));
        assert_eq!([text, &first, &second].map(own_text), [own; 3], "{text:?}");
    }
}

#[test]
fn closing_a_fence_for_the_first_write_changes_no_note() {
    let text = "## Current focus\nThis\n\n```\nopen";
    let notes = |text: &str| read(&task(Layout::Project, "project", STATE), &[(STATE, text)]).notes;
    assert_eq!(notes(&place_block(text, BLOCK)), notes(text));
}
