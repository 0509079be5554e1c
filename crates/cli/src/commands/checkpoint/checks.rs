//! The flags that state a private task's checks. Here alone the order of flags has a meaning.

use clap::{ArgMatches, Args, Command, Error, FromArgMatches};

#[derive(Debug, Args)]
struct Flags {
    /// A check of a private task; each needs a --proof (ids: C1, C2, …)
    #[arg(long, value_name = "CLAIM")]
    check: Vec<String>,
    /// The command that proves a --check
    #[arg(long, value_name = "CMD")]
    proof: Vec<String>,
    /// Files whose change makes the --check before it stale; by default, any file
    #[arg(long, value_name = "GLOB")]
    inputs: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Checks {
    pub(super) claims: Vec<String>,
    pub(super) proofs: Vec<String>,
    /// Each glob, with the claim that it follows.
    pub(super) inputs: Vec<(Option<String>, String)>,
}

impl FromArgMatches for Checks {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let Flags { check, proof, inputs } = Flags::from_arg_matches(matches)?;
        let places = |flag| matches.indices_of(flag).into_iter().flatten();
        let claim_before = |place: usize| {
            let earlier = places("check").zip(&check).take_while(|(at, _)| *at < place);
            earlier.last().map(|(_, claim)| claim.clone())
        };
        let inputs = places("inputs").map(claim_before).zip(inputs).collect();
        Ok(Self { claims: check, proofs: proof, inputs })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|checks| *self = checks)
    }
}

impl Args for Checks {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}
