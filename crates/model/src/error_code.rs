//! Every cause for which a command does not happen. The manual's table of errors is made from this.

use std::path::Path;

use serde::{Serialize, Serializer};

/// What sort of error it is. Each has its own exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorClass {
    /// The disk or Git failed. Nothing was lost.
    Failed,
    /// The input is bad. Nothing was written.
    Invalid,
    /// Something open or unproven stands in the way.
    Blocked,
    /// No task could be chosen.
    NoTask,
    /// Somebody else has changed, owns or has locked the task. Nothing was written.
    Conflict,
}

/// An error that programs can tell from others.
pub trait HasCode {
    /// The stable name of its cause.
    fn error_code(&self) -> ErrorCode;

    /// The file or folder that its message names, as the system was asked for it.
    fn path(&self) -> Option<&Path> {
        None
    }

    /// The planning file that cannot be read, from the project's folder.
    fn planning_file(&self) -> Option<&str> {
        None
    }
}

/// Declares each code once, under its class and with its meaning.
macro_rules! error_codes {
    ($($class:ident { $($code:ident: $meaning:literal,)* })*) => {
        /// The stable name of an error's cause. It prints in kebab case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
        #[strum(serialize_all = "kebab-case")]
        pub enum ErrorCode {
            $($(#[doc = $meaning] $code,)*)*
        }

        impl ErrorCode {
            /// What sort of error it is.
            pub fn class(self) -> ErrorClass {
                match self {
                    $($(Self::$code)|* => ErrorClass::$class,)*
                }
            }

            /// What the manual says of it.
            pub fn meaning(self) -> &'static str {
                match self {
                    $($(Self::$code => $meaning,)*)*
                }
            }
        }
    };
}

error_codes! {
    Failed {
        GitFailed: "Git failed, or answered in a form that cannot be read",
        GitIo: "A file of the repository cannot be used",
        GitLinkBroken: "A `.git` file leads to no repository",
        GitMissing: "There is no `git` program on `PATH`",
        GitObjectMissing: "This clone lacks a Git object, or has a damaged one",
        Io: "A file cannot be read or written",
        Mcp: "The MCP server stopped",
        ProofLog: "A proof's log cannot be written",
        ProofSignals: "`prove` cannot listen for Ctrl-C",
        ProofStart: "The shell did not start for a proof",
        ProofWatch: "`prove` lost track of a running command, and ended it",
        ReadFailed: "A planning file cannot be read",
        ReadOnly: "The file to be written is read-only",
        RemoteFailed: "The remote is out of reach, or refused",
        RemoteGarbled: "The remote's ref holds no record of ownership, or no saved work",
        StepIncomplete: "The remote has the step and the block does not; the same command completes it",
    }
    Invalid {
        AgentFileStale: "An agent file disagrees with `.wtk.toml`",
        AmbiguousSession: "Several agent sessions start with that id",
        BadGlob: "A glob among the inputs of a check cannot be read",
        BadGuard: "A `--guard` is no pattern, or has no one item to belong to",
        BadInput: "The `--input` cannot be read",
        BadName: "A task cannot have that name",
        BadSetting: "`.config/wtk-handoff.toml` has a wrong key or value",
        BadWitness: "The `--witness` is no message of the user's, or not one that can answer this",
        BlockDamaged: "The block is broken or doubled, or its file has conflict markers",
        Cancelled: "The client cancelled the call",
        Credential: "A text holds what looks like a credential",
        DamagedSet: "The saved set cannot be read",
        EmptyText: "A text is empty",
        Encoding: "An Agentit state is not UTF-8",
        FileTooLarge: "A planning file is larger than 16 MiB",
        HasCommand: "The check has a command, so it is run and not observed",
        InvalidFeature: "That is not a feature's slug",
        InvalidIndex: "The set has no record at that index",
        InvalidOffset: "`offset` points into no single search record",
        InvalidOverride: "An `--override` is not `ROLE=PROVIDER`",
        InvalidQuery: "The query has no word to look for",
        InvalidRegex: "A regular expression is not valid",
        InvalidSetName: "A set cannot have that name",
        InvalidSource: "That is not a source to search or show",
        InvalidText: "A text holds a NUL character, or a proof has several lines",
        InvalidTime: "That is not a time, a duration or a period",
        Misnamed: "A planning file's name is in another letter case, or is not UTF-8",
        MissingBecause: "`--drop` and `--accept` need `--because`",
        MissingName: "The step needs `--as NAME`",
        MissingNext: "The checkpoint needs `--next`",
        MissingWitness: "The settings let a guarded item end only with a `--witness`",
        NeedsRemote: "The task is shared, so the step needs `--remote`",
        NewerFormat: "A later release wrote the file, which is left as it is",
        NoCommit: "There is no commit to freeze a route at",
        NoFolder: "The folder to work in, or that of a host's settings, cannot be found",
        NoGit: "`--remote` and `--work` need a Git repository",
        NoPlan: "`--plan` names no plan, or a folder with several",
        NoRecord: "There is no record to restore",
        NoSavedWork: "There is no saved work to restore",
        NotAFeature: "Only a feature has a route",
        NotAFile: "A folder, pipe or device stands where a file belongs",
        OtherProject: "`cwd` is outside this project",
        OtherProvider: "The frozen route gives that role to another provider",
        OtherRemote: "The task is shared, but not on that remote",
        OutsideProject: "A link leads out of the project or its private folder",
        Placeholder: "An argument is one of the words in capitals that stand for a text to fill in",
        RecordAltered: "A search record changed after it was saved in a set",
        RecordGone: "A search record in a set is gone from the logs",
        RouteConfigInvalid: "`.wtk.toml` has a wrong key or value",
        RouteConfigMissing: "The project has no `.wtk.toml`",
        RouteNotResumable: "The stored route cannot be resumed",
        SettingsInvalid: "A host's settings file cannot be understood",
        SlicesMismatch: "`--slices` disagrees with the checklist",
        Symlink: "An Agentit file or folder is a symbolic link",
        TeamDocument: "`continuity init` never writes the document that `state_file` names",
        TextTooLong: "A text has more than 4,000 characters",
        TooLarge: "A file is, or would be, larger than 16 MiB",
        TooManyItems: "A record holds at most 1,000 items",
        UnknownCheck: "The task has no such check",
        UnknownEncoding: "A planning file is in an encoding that would be garbled",
        UnknownId: "The task has no item, approval or dispatch with that id",
        UnknownKind: "The `KIND` of `KIND=TEXT` is not known",
        UnknownPath: "`--covers` names nothing that exists",
        UnknownProfile: "`.wtk.toml` has no such profile",
        UnknownProvider: "That is not a provider",
        UnknownRecord: "There is no search record with that ref",
        UnknownRemote: "The repository has no such remote",
        UnknownRevision: "No journal here has that revision",
        UnknownSession: "No log has that agent session",
        UnknownSet: "There is no such set",
        UnknownSlice: "The task has no such slice",
        UnknownTask: "No task has that name",
        UnknownVerificationProfile: "That is not a verification profile",
        Unpaired: "`--blocker` lacks its `--until`, or `--check` its `--proof`",
        UnreadableFile: "A file that a route is frozen from is not UTF-8 text of at most 16 MiB",
        Unsupported: "The search asks for something that is never read or ranked",
        UnsupportedEncoding: "A host's settings file is not UTF-8",
        Usage: "The arguments are wrong, or do not go together",
        VerificationProfileMismatch: "`--verification-profile` disagrees with the checklist",
    }
    Blocked {
        Blocked: "Nothing is dispatched while the task is blocked",
        ContractMissing: "The file for the block is gone",
        DispatchLive: "A task is not offered while a dispatch is live",
        Finished: "The task is finished",
        NoCheckpoint: "There is no checkpoint for a successor to recover",
        StillOpen: "A task is not done while an approval or a blocker is open",
        Unfinished: "Something is unproven or owed, so `--done` needs `--because`",
        UnprovenSlice: "Only finished slices are offered without `--incomplete`",
    }
    NoTask {
        Ambiguous: "Several tasks could be meant",
        Empty: "No unfinished task is on record",
    }
    Conflict {
        AlreadyDispatched: "That work is out already",
        Busy: "Another program keeps saving the file",
        ContentChanged: "The code or the contract is not what was offered",
        DispatchEnded: "That dispatch has ended",
        Frozen: "The task is on offer",
        Locked: "Another writer has held the lock for too long",
        NoOffer: "No offer is out",
        NotOwner: "Somebody else owns the task",
        OwnOffer: "An offer is accepted under another name",
        RevisionConflict: "The record is not at the revision that `--if-revision` gave",
        SettingsChanged: "A host's settings file changed while the command ran",
        WrongToken: "That is not the token of the offer that is out",
    }
}

impl Serialize for ErrorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
