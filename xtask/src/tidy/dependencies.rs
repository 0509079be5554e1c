//! The manifests declare what the architecture page says, and nothing that goes unused.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::holds;
use crate::files;
use crate::workspace::{Package, Workspace, item};

const PAGE: &str = "docs/architecture.md";

fn declared<'a>(package: &'a Package, table: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let table = item(&package.manifest, &[table]).and_then(|it| it.as_table_like());
    table.into_iter().flat_map(|table| table.iter().map(|(name, _)| name))
}

/// The rows of the page's table of crates: each crate, and those that it depends on.
fn documented(page: &str) -> BTreeMap<&str, BTreeSet<&str>> {
    fn names(cell: &str) -> impl Iterator<Item = &str> {
        cell.split('`').skip(1).step_by(2)
    }
    let table = page.lines().skip_while(|line| !line.ends_with("| Depends on |"));
    let rows = table.take_while(|line| line.starts_with('|')).filter_map(|row| {
        let mut cells = row.trim_matches('|').split('|');
        Some((names(cells.next()?).next()?, names(cells.next_back()?).collect()))
    });
    rows.collect()
}

fn departures(workspace: &Workspace) -> Result<Vec<String>> {
    let page = files::read(&workspace.root.join(PAGE))?;
    let mut documented = documented(&page);
    let mut faults = Vec::new();
    for package in workspace.crates()? {
        let name = package.name.trim_start_matches("wtk-");
        let actual = declared(&package, "dependencies").filter_map(|it| it.strip_prefix("wtk-"));
        let actual: BTreeSet<_> = actual.collect();
        match documented.remove(name) {
            None => faults.push(format!("{PAGE} has no row for {name}")),
            Some(said) if said == actual => {}
            Some(said) => {
                faults.push(format!("{name} depends on {actual:?}; {PAGE} says {said:?}"));
            }
        }
    }
    faults.extend(documented.keys().map(|name| format!("{PAGE} lists {name}, which is no crate")));
    Ok(faults)
}

fn unused(workspace: &Workspace) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for package in workspace.packages()? {
        let mut code = String::new();
        for folder in ["src", "tests", "crates/cli"].map(|it| package.folder.join(it)) {
            for file in files::of_kind(&folder, "rs")? {
                code += &files::read(&folder.join(file))?;
            }
        }
        let all = declared(&package, "dependencies").chain(declared(&package, "dev-dependencies"));
        let idle = all.filter(|name| !code.contains(&format!("{}::", name.replace('-', "_"))));
        faults.extend(idle.map(|name| format!("{} never uses {name}", package.name)));
    }
    Ok(faults)
}

#[test]
fn dependencies_point_as_the_architecture_page_says() -> Result<()> {
    let edits = [
        ["crates/store/Cargo.toml", "wtk-model.", "wtk-git.", "store depends on {\"git\"}"],
        [PAGE, "| Words | |", "| Words | `store` |", "model depends on {}"],
        [PAGE, "| `store` |", "| `shop` |", "no row for store"],
        [PAGE, "| `store` |", "| `shop` |", "lists shop"],
    ];
    holds(departures, &edits)
}

#[test]
fn every_declared_dependency_is_used() -> Result<()> {
    holds(unused, &[["crates/store/src/lib.rs", "wtk_model", "self", "never uses wtk-model"]])
}
