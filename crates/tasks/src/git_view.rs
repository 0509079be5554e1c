//! What Git says of a project's checkout during one command. `git status` runs once at most.

mod files;
mod past;

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use wtk_git::{Observation, Planning, Removal, Repository};
use wtk_model::{Checkout, Content, Movement, ObjectId};

use crate::{Project, Result};

/// A project's checkout as one command sees it.
pub struct GitView<'p> {
    pub(crate) project: &'p Project,
    /// The repository; none outside Git.
    pub repo: Option<Repository>,
    /// The branch that is checked out.
    pub branch: Option<String>,
    /// The files that are no part of the code.
    pub planning: Planning,
    /// The commits that an open merge is bringing in.
    pub(crate) merge_heads: Vec<ObjectId>,
    /// Whether `git status` may run. If not, the checkout is as unknown as outside Git.
    pub(crate) has_status: bool,
    head: OnceLock<Option<ObjectId>>,
    removals: Mutex<HashMap<String, Option<Removal>>>,
    under_way: Mutex<Option<Observation>>,
    checkout: OnceLock<Checkout>,
    movements: Mutex<HashMap<Content, Movement>>,
}

impl<'p> GitView<'p> {
    /// `under_way` is a `git status` that has been started already.
    pub(crate) fn new(
        project: &'p Project,
        repo: Option<Repository>,
        under_way: Option<Observation>,
        planning: Planning,
    ) -> Result<Self> {
        Ok(Self {
            project,
            branch: repo.as_ref().map(Repository::branch).transpose()?.flatten(),
            merge_heads: repo.as_ref().map(Repository::merge_heads).unwrap_or_default(),
            has_status: true,
            head: OnceLock::new(),
            removals: Mutex::default(),
            repo,
            planning,
            under_way: Mutex::new(under_way),
            checkout: OnceLock::new(),
            movements: Mutex::default(),
        })
    }

    /// The commit that is checked out. Unlike [`GitView::checkout`], it does not wait for Git.
    pub(crate) fn head(&self) -> Result<Option<&ObjectId>> {
        if let Some(head) = self.head.get() {
            return Ok(head.as_ref());
        }
        let head = self.repo.as_ref().map(Repository::head).transpose()?.flatten();
        Ok(self.head.get_or_init(|| head).as_ref())
    }

    /// The checkout; none outside Git. The first call waits for `git status`.
    pub fn checkout(&self) -> Result<Option<&Checkout>> {
        let Some(repo) = self.repo.as_ref().filter(|_| self.has_status) else { return Ok(None) };
        let mut under_way = self.under_way.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(checkout) = self.checkout.get() {
            return Ok(Some(checkout));
        }
        let observation = under_way.take().map_or_else(|| repo.observe(), Ok)?;
        let checkout = observation.finish(repo, &self.planning)?;
        Ok(Some(self.checkout.get_or_init(|| checkout)))
    }
}
