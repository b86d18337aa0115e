//! The `oddsmith` command.

mod args;
mod check;
mod diff;
mod filters;
mod inputs;
mod paths;
mod publish;
mod roll;
mod run;

use std::io::{IsTerminal, stdin};
use std::process::ExitCode;
use std::sync::Arc;

use clap::CommandFactory;
use oddsmith::{Diagnostic, with_room};

use crate::terminal::{Printer, Setup, Watch};
use crate::{lsp, repl};
use args::{Cli, Command, FormatName};

/// The exit status. The worst of several is their `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    /// A check failed or was undecided, or `diff` found a change.
    CheckFailed = 1,
    Error = 2,
}

/// What every subcommand works with.
struct Context {
    setup: Setup,
    watch: Arc<Watch>,
    printer: Printer,
}

impl Context {
    /// Reports each `--set` name that nothing has read. After an error, the part that did not run may have read them.
    fn refuse_idle_names(&mut self, exit: Exit) -> Exit {
        let idle = if exit == Exit::Error { Vec::new() } else { self.setup.idle_names() };
        idle.iter().for_each(|error| self.printer.diagnostic(error));
        if idle.is_empty() { exit } else { Exit::Error }
    }
}

/// Runs the `oddsmith` command with the arguments of this process.
pub(crate) fn main() -> ExitCode {
    let cli = Cli::read(std::env::args_os()).unwrap_or_else(|error| error.exit());
    let setup = cli.options.setup();
    let watch = setup.watch();
    let mut context = Context { printer: Printer::new(&setup, watch.clone()), setup, watch };
    let exit = with_room(|| dispatch(cli, &mut context)).unwrap_or_else(|error| {
        context.printer.diagnostic(&error);
        Exit::Error
    });
    ExitCode::from(if context.printer.finish() { exit } else { Exit::Error } as u8)
}

fn dispatch(cli: Cli, context: &mut Context) -> Result<Exit, Diagnostic> {
    let for_check = matches!(cli.options.format, FormatName::Junit | FormatName::Github);
    if for_check && !matches!(cli.command, Some(Command::Check { .. })) {
        let error = Diagnostic::error("only `oddsmith check` has the formats junit and github");
        return Err(error.with_help("choose text, json, csv, tsv, markdown, svg, html or excel"));
    }
    let exit = match cli.command {
        Some(Command::Run { files }) => Ok(run::files(&files, context)),
        Some(Command::Roll { expression, times }) => roll::run(&expression, times, context),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "oddsmith", &mut script);
            context.printer.out(&String::from_utf8_lossy(&script));
            return Ok(Exit::Success);
        }
        Some(Command::Check { paths, fix, strict }) => {
            return check::run(&paths, fix, strict, cli.options.format, context);
        }
        Some(Command::Diff { paths, since, threshold }) => diff::run(&paths, since.as_deref(), threshold, context),
        Some(Command::Render { draft, output, watch }) => publish::run(&draft, output.as_deref(), watch, context),
        Some(Command::Lsp) => return Ok(if lsp::run(&context.setup)? { Exit::Success } else { Exit::CheckFailed }),
        Some(Command::Mdbook { arguments }) if filters::asks_for_support(&arguments) => return Ok(Exit::Success),
        Some(Command::Mdbook { arguments }) => filters::mdbook(&arguments, context),
        None if filters::is_pandoc(&cli.expression) => filters::pandoc(&cli.expression[0], context),
        None if !cli.expression.is_empty() => run::expression(&cli.expression, context),
        None if cli.interactive.is_none() && !stdin().is_terminal() => Ok(run::files(&["-".into()], context)),
        None => {
            let held = repl::run(cli.interactive.as_deref(), &context.setup, &context.watch, &mut context.printer)?;
            return Ok(if held { Exit::Success } else { Exit::CheckFailed });
        }
    }?;
    Ok(context.refuse_idle_names(exit))
}
