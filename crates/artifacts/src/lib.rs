//! Finds a project's tasks, and reads what their files say.
//!
//! [`Catalog::discover`] lists the tasks and [`read`] turns one into a contract and notes. Every
//! text returned is the same after a formatter, a ticked box or a renumbering, and different after
//! a rewording, so its digest can be stored. Paths are from the project's folder, with `/`.
//!
//! `layouts` says which files make up a task, `parts` reads one thing from a file, and `prose` knows
//! how people write labels, ids and status marks. [`plans`] reads the plans of other workflows.
//!
//! Must not know: Git, or the fields of our block. Nothing inside a block is ever read.

pub mod agentit;
mod catalog;
mod error;
mod files;
mod folder;
mod layouts;
mod own_text;
mod page;
mod parts;
mod paths;
pub mod plans;
mod prose;
mod settings;
mod spelling;

pub use catalog::{Catalog, is_project};
pub use error::{BadSetting, Error};
pub use files::{Disk, Files};
pub use layouts::{
    Artifacts, Home, checklist_layouts, has_checklist, home, is_feature, is_planned, read, renamed,
};
pub use own_text::own_text;
pub use parts::decisions::decisions;
pub use parts::handoff::{handoff_section, place_block};
pub use settings::Settings;
pub use spelling::Misnamed;
