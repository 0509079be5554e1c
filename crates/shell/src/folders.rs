//! The folders in which a command line makes its programs work.

use crate::runs::from_folder;
use crate::{Run, runs};

/// The options with which common programs are sent to another folder, or to a file in one.
const TO_FOLDER: [&str; 11] = [
    "-C",
    "--chdir",
    "--cwd",
    "--dir",
    "--directory",
    "--manifest-path",
    "--prefix",
    "--project",
    "--project-dir",
    "--rootdir",
    "--work-tree",
];
/// What can only stand for the top of the checkout, or for a folder that the line has just made.
const AT_HAND: [&str; 2] = ["git rev-parse --show-toplevel", "mktemp"];

/// Each folder that `line` changes to, from where it starts and with its variables as written.
/// None if the line cannot be parsed.
pub fn folders_entered(line: &str) -> Option<Vec<String>> {
    let of_run = |run: &Run| {
        let is_at_hand = |target: &&str| AT_HAND.iter().any(|it| target.contains(it));
        targets(&run.words)
            .into_iter()
            .filter(|it| !is_at_hand(it))
            .map(|it| from_folder(&run.folder, it))
            .collect::<Vec<_>>()
    };
    Some(runs(line)?.iter().flat_map(of_run).collect())
}

fn targets(words: &[String]) -> Vec<&str> {
    let Some((program, arguments)) = words.split_first() else { return Vec::new() };
    if program == "cd" || program == "pushd" {
        let operand = arguments.iter().find(|it| *it == "-" || !it.starts_with('-'));
        return Vec::from_iter(Some(operand.map_or("~", String::as_str)).filter(|it| *it != "-"));
    }
    let joined = arguments.iter().filter_map(|it| it.split_once('='));
    let apart = arguments.windows(2).map(|pair| (pair[0].as_str(), pair[1].as_str()));
    joined
        .chain(apart)
        .filter(|(option, _)| TO_FOLDER.contains(option))
        .map(|(_, value)| value)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::folders_entered;

    #[test]
    fn folders_are_found_wherever_the_line_enters_them() {
        for (line, folders) in [
            ("npm test", &[][..]),
            ("cd web && npm test && cd ../api; cd -", &["web", "web/../api"]),
            ("(cd '/srv/my app' && make)", &["/srv/my app"]),
            ("sh -c 'cd ~/app; make'", &["~/app"]),
            ("cd && make", &["~"]),
            ("cd $APP && make", &["$APP"]),
            ("npm --prefix=/srv/app test; git -C .. status", &["/srv/app", ".."]),
            ("cd \"$(git rev-parse --show-toplevel)\" && make", &[]),
            ("echo cd /srv; grep 'cd /srv' run.sh", &[]),
        ] {
            assert_eq!(folders_entered(line).unwrap(), folders, "{line}");
        }
    }
}
