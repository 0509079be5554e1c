//! Real test runners. Exit code 0 with no test run proves nothing.

use crate::sandbox::Sandbox;

impl Sandbox {
    /// This sandbox, if `probe` succeeds in it.
    fn if_it_has(self, probe: &str) -> Option<Self> {
        let has = self.sh(probe).exit == 0;
        if !has {
            wtk_skip::because(&format!("`{probe}` does not work here"));
        }
        has.then_some(self)
    }
}

#[test]
fn a_cargo_filter_that_matches_nothing_is_unsupported() {
    let project = Sandbox::with_proofs(&[
        "cargo test adds",
        "cargo test absent",
        "cargo test waits",
        "cargo test adds && cargo test absent",
        "cargo test absent > /dev/null",
    ]);
    // The toolchain's own folder, since a rustup proxy needs the real home.
    let tools = std::path::Path::new(env!("CARGO")).parent().unwrap().display();
    let path = format!("{tools}:{}", std::env::var("PATH").unwrap());
    let Some(project) = project.with_env("PATH", path).if_it_has("cargo -V") else { return };
    project.write("Cargo.toml", "[package]\nname = \"calc\"\nedition = \"2021\"\n[workspace]\n");
    project.write("src/lib.rs", "#[test] fn adds() {}\n#[test] #[ignore] fn waits() {}\n");
    project.write(".gitignore", "target\nCargo.lock\n");
    let proved = project.json("prove").exits(3);
    proved.stands(&["passed", "unsupported", "unsupported", "unsupported", "unsupported"]);
}

#[test]
fn go_tests_that_were_all_skipped_are_unsupported_even_without_v() {
    let project = Sandbox::with_proofs(&[
        "go test -run Adds ./...",
        "go test -run Waits ./...",
        "go test -run Table/absent ./...",
        "go test -run Table/row ./...",
    ]);
    let Some(project) = project.if_it_has("go version") else { return };
    project.write("go.mod", "module calc\n").write(
        "calc_test.go",
        "package calc\nimport \"testing\"\nfunc TestAdds(t *testing.T) {}\n\
         func TestWaits(t *testing.T) { t.Skip() }\n\
         func TestTable(t *testing.T) { t.Run(\"row\", func(*testing.T) {}) }\n",
    );
    project.json("prove").stands(&["passed", "unsupported", "unsupported", "passed"]);
}
