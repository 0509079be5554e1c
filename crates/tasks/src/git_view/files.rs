//! A project's files as they are on disk, and as they were at a commit.

use std::io::{self, ErrorKind};

use wtk_artifacts::{Disk, Files};
use wtk_git::Repository;
use wtk_model::ObjectId;
use wtk_model::limits::FILE_BYTES;

use super::GitView;
use crate::Project;

impl Files for Project {
    /// A private task's file that is gone is read from its copy.
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        if let Some(bytes) = Disk::new(self.dir()).read(path)? {
            return Ok(Some(bytes));
        }
        Ok(self.copy_of(path).and_then(|copy| wtk_store::read_limited(&copy).ok()?))
    }
}

struct Committed<'a> {
    project: &'a Project,
    repo: Option<&'a Repository>,
    commit: &'a ObjectId,
}

impl Files for Committed<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        let Some(repo) = self.repo else { return Ok(None) };
        match repo.read_at(self.commit, &self.project.in_repo(path)).map_err(io::Error::other)? {
            Some(bytes) if bytes.len() as u64 > FILE_BYTES => Err(ErrorKind::FileTooLarge.into()),
            found => Ok(found),
        }
    }
}

impl GitView<'_> {
    /// The project's files as `commit` has them.
    pub(crate) fn files_at<'a>(&'a self, commit: &'a ObjectId) -> impl Files + 'a {
        Committed { project: self.project, repo: self.repo.as_ref(), commit }
    }
}
