//! A line does what it does without us: the shell itself is the oracle.

use std::process::{Command, Stdio};

use wtk_proof::Termination;

use crate::Sandbox;

const POSIX: &[&str] = &[
    "false; echo $?; (exit 3); echo $? | cat; echo \"$?\"",
    "false | true; echo $?; true | false; echo $?; ! true | false; echo $?",
    "set -e; false && true; ! true; false || echo a; false | cat; echo b; false; echo c",
    "set -e; { false; echo a; } | cat; f() { false; echo b; }; f | cat; f || echo c; f; echo d",
    "set -e; (false && true); echo a",
    "set -e; { false && true; }; echo a; x=$(false); echo b",
    "set -u; echo ${a-none} ${b:=set} $b; echo $absent",
    "set -- a 'b c'; for x; do echo \"$x\"; done; shift; echo \"$# $*\"; echo \"$@\" | cat",
    "mkdir d && cd d && a=1 && echo \"${PWD##*/} $a\"; a=2 | cat; echo $a; a=3 true; echo $a",
    "i=0; while [ $i -lt 5 ]; do echo $((i += 1)); [ $i = 1 ] && continue; break; done",
    "f() { local a=1; return 4; }; f; echo $? $a; exit 5; echo no",
    "trap 'echo bye $?' EXIT; { trap 'echo in' EXIT; echo a; } | cat; (exit 2)",
    "cat <<EOF | tr a b; cat <<'X' >f 2>&1 && cat f\na $((1 + 1))\nEOF\n$a | b\nX\necho end",
    "echo a # | tail; false\necho 'b # c' \\\n  d|cat",
    "x=$(echo a | cat; false); echo $? $x \"`echo \"b  c\" | cat`\" `echo d` $(echo $(echo e))",
    "echo $(echo once >>f; echo a) ${x:-$(echo twice >>f)} $HOME >/dev/null; cat f",
    "case a in a)echo 1;; *) echo 2;; esac; case b in (b) false; esac; echo $?",
    "if false; then :; elif ! false; then echo a; fi; ( (echo b) ); ((echo c) && (echo d))",
    "sleep 9 & kill $!; wait $! 2>/dev/null; echo $?; (exit 3) & wait $!; echo $?",
    "exec 8>f 3>&1; echo a >&8; echo b >&3; exec >g; echo c; cat f g >&3",
    "IFS=:; a=b:c; printf '[%s]' $a; printf() { echo own; }; printf x | cat",
    "sh -c 'echo \"$0 $1\" '\\''q'\\'' | cat; exit 3' a b; echo $?; env -i /bin/sh -ec 'false; echo no'",
    "echo a >f; <f 2>&1 cat; >f; cat f; 2>/dev/null absent; echo é*  $?",
    "printf 'a\\nb\\n' | while read -r x; do echo \"<$x>\"; done; yes | head -n 1",
    "exec echo a | cat; exit 1 | cat; exec echo b",
    "PATH=/absent; echo a; set -a; b=1; /usr/bin/env | /usr/bin/grep -c '^b=\\|^__wtk_status=x'",
];

const BASH: &[&str] = &[
    "false | (exit 3) | true; echo ${PIPESTATUS[@]}; false | cat; exit ${PIPESTATUS[0]}",
    "false | cat; if [ ${PIPESTATUS[0]} -ne 0 ]; then echo a; fi; false | cat; s=${PIPESTATUS[0]}; echo $s",
    "set -o pipefail; false | cat; echo $?; echo a b; echo $_",
    "a=(1 '2 3'); [[ ${a[1]} == 2* && -n a ]] && (( 1 < 2 )) && cat <(echo b) <<< c |& cat",
    "trap 'echo trapped' ERR; false; true &> f; declare -a b=(1); function f { echo ${b[0]}; }; f",
];

fn assert_same(line: &str) {
    let (plain, watched) = (Sandbox::new(), Sandbox::new());
    let output = std::fs::File::create(plain.0.path().join(".output")).unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", line]).current_dir(plain.0.path()).stdin(Stdio::null());
    let status = shell.stdout(output.try_clone().unwrap()).stderr(output).status().unwrap();

    let run = watched.run(line);
    assert_eq!(watched.read("logs/proof.log"), plain.read(".output"), "{line}");
    let termination = match status.code().unwrap() {
        127 => Termination::NotFound,
        code => Termination::Exited(code),
    };
    assert_eq!(run.termination, termination, "{line}");
    assert!(!run.judgement.reason.contains("parsed"), "{line}");
}

#[test]
fn a_line_keeps_its_meaning() {
    POSIX.iter().copied().for_each(assert_same);
}

#[test]
fn a_script_for_bash_keeps_its_meaning() {
    for script in POSIX.iter().chain(BASH) {
        assert_same(&format!("bash -c '{}'", script.replace('\'', r"'\''")));
    }
}
