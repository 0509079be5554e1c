//! Tells a command's options from its other words.

use crate::program_name;

/// The options that take a value, under the first words of the commands that have them. A program
/// that is listed has no other such option; of any other program that is not known.
const WITH_VALUE: &[(&str, &str)] = &[
    ("git", "-C -c --git-dir --work-tree --namespace --config-env"),
    ("git checkout", "-b -B"),
    ("git clean", "-e --exclude"),
    ("git commit", "-m -F -t --message --file --author --date --fixup --squash --trailer"),
    ("git merge", "-m -F -s -X --message --strategy --strategy-option"),
    ("git pull", "-s -X --strategy --depth"),
    ("git push", "-o --push-option --repo --receive-pack --exec"),
    ("git rebase", "-s -X -x --onto --exec --strategy"),
    ("git restore", "-s --source"),
    ("git stash", "-m --message"),
    ("git tag", "-m -F -u --message --file"),
    ("gh", "-R --repo --hostname"),
    ("gh api", "-X --method -f -F -H -q -t --field --raw-field --header --input --jq --template"),
    ("gh issue", "-b -t -F -l -a -S --body --title --body-file --label --assignee --search"),
    (
        "gh pr",
        "-b -t -F -B -H -S --body --title --subject --body-file --base --head --search --json",
    ),
    ("gh release", "-n -t -F --notes --title --notes-file --target"),
    ("gh workflow", "-f -F -r --field --raw-field --ref"),
    (
        "npm",
        "-C -w --prefix --workspace --registry --tag --access --otp --loglevel --userconfig --cache --scope --omit",
    ),
    ("docker", "-H -c -l --host --context --config --log-level --tlscacert --tlscert --tlskey"),
    ("docker compose", "-f -p --file --project-name --profile --env-file --project-directory"),
    ("docker buildx", "-f -t --file --tag --builder --platform"),
    ("docker build", "-f -t --file --tag --build-arg --platform --target"),
    ("docker exec", "-e -u -w --env --user --workdir"),
    (
        "docker run",
        "-e -p -u -v -w --env --name --network --publish --volume --user --workdir --entrypoint",
    ),
    (
        "kubectl",
        "-n -s -v -o -l -c --namespace --context --cluster --kubeconfig --server --user --as --as-group --token --request-timeout --output --selector --container --filename --kustomize -f -k",
    ),
    ("cp", "-t -S --target-directory --suffix"),
    ("install", "-t -m -o -g --target-directory --mode --owner --group"),
    ("ln", "-t -S --target-directory --suffix"),
    ("make", "-C -f -I -o -W --directory --file --makefile --include-dir"),
    ("mv", "-t -S --target-directory --suffix"),
    ("perl", "-e -E -I -M"),
    ("sed", "-e -f -l --expression --file --line-length"),
    ("touch", "-d -r -t --date --reference"),
    ("truncate", "-s -r --size --reference"),
];

/// A command's arguments.
#[derive(Debug, Default)]
pub(crate) struct Arguments<'a> {
    pub(crate) options: Vec<Flag<'a>>,
    pub(crate) operands: Vec<Operand<'a>>,
}

/// One word that starts with a hyphen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flag<'a> {
    /// As it is written, without its value.
    pub(crate) name: &'a str,
    /// The options of one letter that it bundles.
    pub(crate) letters: &'a str,
    pub(crate) value: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand<'a> {
    pub(crate) text: &'a str,
    /// The option before it, with it for a value, where it is not known whether that takes one.
    pub(crate) or_value_of: Option<Flag<'a>>,
}

impl<'a> Arguments<'a> {
    /// Reads all of `words` but the first, which is the program.
    pub(crate) fn of(words: &'a [String]) -> Self {
        let mut arguments = Self::default();
        let Some((program, rest)) = words.split_first() else { return arguments };
        let program = program_name(program);
        let is_known = WITH_VALUE.iter().any(|(command, _)| *command == program);

        let mut words = rest.iter().map(String::as_str);
        let mut open_option = None::<Flag<'_>>;
        while let Some(word) = words.next() {
            let or_value_of = open_option.take().map(|flag| Flag { value: Some(word), ..flag });
            if word == "--" {
                break;
            }
            if word.len() < 2 || !word.starts_with('-') {
                arguments.operands.push(Operand { text: word, or_value_of });
                continue;
            }
            let takes_value = |name: &str| arguments.takes_value(program, name);
            let (mut flag, lacks_value) = Flag::read(word, takes_value);
            if lacks_value {
                flag.value = words.next();
            }
            open_option = Some(flag).filter(|flag| !is_known && flag.value.is_none());
            arguments.options.push(flag);
        }
        arguments.operands.extend(words.map(|text| Operand { text, or_value_of: None }));
        arguments
    }

    fn takes_value(&self, program: &str, option: &str) -> bool {
        let subcommand = self.operands.first().map(|it| it.text);
        WITH_VALUE.iter().any(|(command, options)| {
            let applies = match command.split_once(' ') {
                Some((first, second)) => first == program && Some(second) == subcommand,
                None => *command == program,
            };
            applies && options.split(' ').any(|it| it == option)
        })
    }

    /// The option that is written as this `letter`, in a bundle or not, or as `long`.
    pub(crate) fn option(&self, letter: char, long: &str) -> Option<&Flag<'a>> {
        self.options.iter().find(|flag| flag.letters.contains(letter) || flag.name == long)
    }
}

impl<'a> Flag<'a> {
    /// The option in `word`, and whether the next word is its value.
    fn read(word: &'a str, takes_value: impl Fn(&str) -> bool) -> (Self, bool) {
        let (name, value) =
            word.split_once('=').map_or((word, None), |(name, it)| (name, Some(it)));
        if name.starts_with("--") {
            return (Self { name, letters: "", value }, value.is_none() && takes_value(name));
        }
        let mut end = 1;
        for letter in word[1..].chars().take_while(char::is_ascii_alphanumeric) {
            end += 1;
            if takes_value(&format!("-{letter}")) {
                let (name, rest) = word.split_at(end);
                let value =
                    Some(rest.strip_prefix('=').unwrap_or(rest)).filter(|it| !it.is_empty());
                return (Self { name, letters: &name[1..], value }, value.is_none());
            }
        }
        (Self { name, letters: &word[1..end], value }, false)
    }
}
