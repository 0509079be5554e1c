//! End-to-end tests: the real binary, in real temporary Git repositories.

#![cfg(test)]

mod approve;
mod audit;
mod ceremony;
mod checkpoint;
mod continuity;
mod corpus;
mod dispatch;
mod docs;
mod everywhere;
mod faults;
mod formats;
mod hosts;
mod ledger;
mod mcp;
mod plans;
mod private;
mod prove;
mod pruning;
mod recover;
mod revisions;
mod route;
mod sandbox;
mod saved_work;
mod search;
mod status;
mod terminal;
mod transfer;
mod verdict;
