use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wtk_artifacts::{decisions, place_block};
use wtk_model::Layout;

use crate::{BLOCK, CHECKS, Memory, PLAN, STATE, read, task};

/// Pieces of every syntax that some reader knows.
const PIECES: &str = "\n~\n~\n\n~\n\n~\r\n~ ~ ~ ~- ~1. ~  ~**~`~``~(~)~[x]~[~]~:~: ~ - ~—~.~,~;~|~é~✅~\u{fe0f}~\
    \u{a0}~\\~&amp;~<a>~# ~## ~### ~---~\n|ID|Decision|Proof|Result|Kind|\n|-|-|-|-|-|\n|~C1~**C2** - ~C1-C3~\
    S1~AC 1~AD-001~Proof: ~Run a: ~run a | ~done~PASS~None~superseded by ~supersedes ~Status~Next step~\
    Blockers~Branch~Feature~Decision: ~approved~Plan: ~Sources:~Verdict: ~Diff range: ~..~2 checks · ~\
    \n## Handoff\n~\n## Criteria\n~\n## Intent\n~\n## Approval\n~\n## Decisions\n~\n## Landing\n~Packs: ";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_reads_the_same_with_our_block_in_it(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split('~').collect::<Vec<_>>()), 0..40),
    ) {
        let text = pieces.concat();
        let said = [text.clone(), place_block(&text, BLOCK)].map(|text| {
            let reports = [".specs/features/a/proofs.md", ".specs/features/a/verification.md"];
            let files = [CHECKS, PLAN, STATE, reports[0], reports[1]].map(|path| (path, text.as_str()));
            let tasks = [
                task(Layout::Lean, "a", CHECKS),
                task(Layout::Modular, "a", CHECKS),
                task(Layout::Project, "project", STATE),
                task(Layout::Agentit, "agentit", STATE),
            ];
            crate::said(&(tasks.map(|task| read(&task, &files)), decisions(STATE, &Memory(&files))))
        });
        prop_assert_eq!(&said[0], &said[1], "{:?}", text);
    }
}
