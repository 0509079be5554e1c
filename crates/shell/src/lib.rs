//! Turns a command line into the programs that it starts, without running any of it.
//!
//! [`simple_commands`] gives the words of every command, however deep it stands. [`plain_list`]
//! cuts a line such as `a && b; c` where one command has ended and the next has not begun.
//!
//! ```
//! let commands = wtk_shell::simple_commands("cd app && CI=1 make 'all tests' 2>&1 | tail");
//! assert_eq!(commands.unwrap(), [vec!["cd", "app"], vec!["make", "all tests"], vec!["tail"]]);
//! ```
//!
//! Must not know: files, processes, the environment, or what any program does.

mod commands;
mod list;
mod syntax;

pub use commands::simple_commands;
pub use list::{ListItem, Separator, plain_list};
