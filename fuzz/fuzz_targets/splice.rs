//! Any file: its bytes survive decoding, a first write only inserts, a later one only replaces.

#![no_main]

use wtk_artifacts::{own_text, place_block};
use wtk_fuzz::{BLOCK, has_markers};
use wtk_markdown::{Document, Text, replace_block, scan, without_blocks};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(file) = Text::decode(bytes) else { return };
    let text = file.as_str();
    assert_eq!(file.encode(text), bytes);
    assert!(is_subsequence(&without_blocks(text), text));

    let first = place_block(text, BLOCK);
    let kept = text.bytes().zip(first.bytes()).take_while(|(old, new)| old == new).count();
    assert!(first.as_bytes()[kept..].ends_with(&text.as_bytes()[kept..]));
    assert_eq!(Text::decode(&file.encode(&first)).as_ref().map(Text::as_str), Ok(first.as_str()));

    let (before, after) = (scan(text), scan(&first));
    assert_eq!(after.blocks.len(), before.blocks.len() + 1, "{first:?}");
    assert_eq!(after.strays.len(), before.strays.len(), "{first:?}");
    if has_markers(text) {
        return;
    }
    assert_eq!(own_text(&first), own_text(text));
    let (old, new) = (words(text), words(&first));
    assert!(new == old || new == [old, vec!["Handoff".into()]].concat(), "{first:?}");

    let range = after.blocks[0].range.clone();
    let second = replace_block(&first, range.clone(), &BLOCK.replace("Leaked", "Second"));
    let (above, block, below) = (&first[..range.start], &first[range.clone()], &first[range.end..]);
    assert_eq!(second, [above, &block.replace("Leaked", "Second"), below].concat());
    assert_eq!(without_blocks(&second), without_blocks(&first));
});

fn words(text: &str) -> Vec<String> {
    Document::parse(text).nodes().map(|node| node.text.to_owned()).collect()
}

fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut whole = whole.chars();
    part.chars().all(|wanted| whole.any(|c| c == wanted))
}
