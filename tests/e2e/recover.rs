//! `recover`: each finding, the repair that it gives, and the choice of a task.

mod block;
mod branches;
mod brief;
mod choice;
mod contract;
mod finishing;
mod git;
mod holds;
mod places;
mod projects;
