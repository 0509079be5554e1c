//! Real projects' files, which are kept beside the checkout because they are not ours.

use std::{fs, io};

use wtk_artifacts::{Catalog, Disk, Files, Settings, place_block};

use crate::{BLOCK, said};

/// A project in which one file has been edited.
struct Edited<'a>(&'a Disk, &'a str, Vec<u8>);

impl Files for Edited<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        if path == self.1 { Ok(Some(self.2.clone())) } else { self.0.read(path) }
    }
}

#[test]
fn every_labelled_file_is_read_as_labelled() {
    let Some(corpus) = wtk_skip::unless_sample("corpus") else { return };
    let table = fs::read_to_string(corpus.join("EXPECTED.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        let [folder, path, layout, checks, heading] = cells[..] else { panic!("{row}") };
        let dir = corpus.join(folder);
        let settings = Settings {
            state_file: (layout == "agentit").then(|| path.to_owned()),
            ..Settings::default()
        };
        let (catalog, disk) = (Catalog::discover(&dir, &settings).unwrap(), Disk::new(&dir));
        let task = catalog.task_at(path).unwrap();
        assert_eq!((task.id.layout.to_string().as_str(), task.handoff.as_str()), (layout, path));

        let artifacts = wtk_artifacts::read(task, &disk).unwrap();
        let ids: Vec<_> = artifacts.contract.checks.iter().map(|it| it.id.0.as_str()).collect();
        assert_eq!(ids.join(","), checks.trim_matches('-'), "{row}");
        assert_eq!(artifacts.contract.problems, [], "{row}");

        let text = fs::read_to_string(dir.join(path)).unwrap();
        let written = place_block(&text, BLOCK);
        let above = written.split("<!-- wtk-handoff:begin").next().unwrap();
        assert_eq!(above.trim_end().lines().last(), Some(heading), "{row}");

        let windows = format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"));
        for bytes in [written.into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            let edited = wtk_artifacts::read(task, &Edited(&disk, path, bytes)).unwrap();
            assert_eq!(said(&edited), said(&artifacts), "{row}");
        }
    }
}
