//! The `wtk-handoff` binary. Everything it does lives in [`wtk_cli`].

fn main() -> std::process::ExitCode {
    wtk_cli::main()
}
