//! The `oddsmith` command. It is a client of the library's public API.

mod cli;
mod lsp;
mod repl;
mod terminal;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
