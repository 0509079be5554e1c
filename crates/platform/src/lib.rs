//! What paths, files and processes need from the operating system, where `std` has no portable way.
//!
//! No other crate names `std::os::unix` or `rustix` outside its tests, so a port starts here.
//!
//! Must not know: tasks, Git, the private folder, or why a file or a process is wanted.

pub mod file;
pub mod path;
pub mod permissions;
pub mod process;
