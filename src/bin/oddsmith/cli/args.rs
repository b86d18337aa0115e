//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint, value_parser};
use oddsmith::render::Format;
use oddsmith::{MethodChoice, Settings};

use crate::terminal::choices::{FORMATS, METHODS, MOST_DIGITS};
use crate::terminal::{Color, Setup};

const EXAMPLES: &str = "\
Examples:
  oddsmith                          Type rules and see their odds
  oddsmith 'd8 vs d10'              Win, draw and loss
  oddsmith 'bucket 12 3+ save 5+'   12 dice that hit on 3+, against a 5+ save
  oddsmith 'P(2d6 >= 8)'            One chance
  oddsmith roll 4d6kh3 -n 6         Throw the dice six times
  oddsmith run rules.odds --set n=20
  oddsmith check rules.odds rulebook.md
  oddsmith diff rules.odds --set armour=3+
  oddsmith 'plot 2d6, d12' --format svg > plot.svg

Exit status: 0 all is well; 1 a check failed or was undecided, or diff found a change; 2 anything else.";

const DIFF_USAGE: &str = "oddsmith diff OLD NEW
       oddsmith diff PATH --set NAME=EXPR
       oddsmith diff --since REV [PATH]...";

/// Exact dice odds for people who design wargames and other tabletop rules
#[derive(Debug, Parser)]
#[command(name = "oddsmith", version, after_help = EXAMPLES, args_override_self = true, max_term_width = 100)]
#[command(override_usage = "oddsmith [OPTIONS] [EXPRESSION]...\n       oddsmith [OPTIONS] <COMMAND>")]
pub(super) struct Cli {
    /// What to work out. Without it: the REPL, or the script that is piped in
    pub expression: Vec<String>,

    /// Start the REPL with this script loaded
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "expression")]
    pub interactive: Option<PathBuf>,

    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Run scripts, each in a scope of its own
    Run {
        /// The scripts. - is standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Run the checks in scripts, rulebook drafts and folders of them
    Check {
        /// .odds, .md and .docx files, and folders
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        fix: Mending,
        #[command(flatten)]
        strict: Strictness,
    },
    /// List what moved between two versions of scripts, drafts or folders
    #[command(override_usage = DIFF_USAGE)]
    Diff {
        /// The old version and the new; or, with --set or --since, the present one
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Compare the working files with this git revision
        #[arg(long, value_name = "REV")]
        since: Option<String>,
        /// Hide figures that moved by less than this, such as 1% or 0.05
        #[arg(long, value_name = "AMOUNT", default_value = "0", value_parser = amount)]
        threshold: f64,
    },
    /// Make the players' copy of a rulebook draft
    Render {
        /// A Markdown or .docx file
        draft: PathBuf,
        /// Write to this .md, .html or .docx file, in place of standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Render again whenever the draft or a file that it uses changes
        #[arg(long)]
        watch: bool,
    },
    /// Throw the dice, and show each die
    Roll {
        /// What to throw, such as 4d6kh3
        #[arg(required = true)]
        expression: Vec<String>,
        /// How many times to throw
        #[arg(short = 'n', long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=1_000_000))]
        times: u32,
    },
    /// Work as an mdBook preprocessor
    Mdbook {
        /// mdBook passes `supports RENDERER` here
        #[arg(hide = true)]
        arguments: Vec<String>,
    },
    /// Work as a language server for an editor
    Lsp,
    /// Print a script that makes a shell complete this command
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, Debug, Args)]
pub(super) struct Mending {
    /// Mend the wrong figures in drafts; in a .docx, as tracked changes
    #[arg(long)]
    pub fix: bool,
    /// With --fix, write straight into a .docx
    #[arg(long, requires = "fix")]
    pub untracked: bool,
}

#[derive(Clone, Copy, Debug, Args)]
pub(super) struct Strictness {
    /// Warn of each percentage, "1 in N" and table of them that nothing checks
    #[arg(long)]
    pub untied: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
}

#[derive(Debug, Args)]
pub(super) struct Options {
    /// The form of the output. junit and github are for `check`
    #[arg(long, global = true, ignore_case = true, default_value = "text", value_parser = formats())]
    #[arg(help_heading = "Output")]
    pub format: FormatName,

    /// Decimal places to print
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(MOST_DIGITS)))]
    #[arg(help_heading = "Output")]
    digits: Option<u32>,

    /// When to use colour
    #[arg(long, alias = "colour", global = true, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    color: Color,

    /// Define a name, in place of the script's own definition. May be repeated
    #[arg(long, global = true, value_name = "NAME=EXPR", value_parser = definition, help_heading = "Working")]
    set: Vec<(String, String)>,

    /// How answers are reached
    #[arg(long, global = true, ignore_case = true, default_value = "auto", value_parser = methods())]
    #[arg(help_heading = "Working")]
    method: MethodChoice,

    /// Throws in a sample [default: a million, or fewer if each is costly]
    #[arg(long, global = true, value_name = "N", value_parser = count, help_heading = "Working")]
    samples: Option<u64>,

    /// The seed of samples and throws [default: 0, but random for `roll`]
    #[arg(long, global = true, value_name = "N", help_heading = "Working")]
    seed: Option<u64>,

    /// Threads to use, which never changes a result [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    #[arg(help_heading = "Working")]
    threads: Option<u16>,

    /// Multiply the work budgets, for a question that is too large
    #[arg(long, global = true, value_name = "N", value_parser = positive, help_heading = "Working")]
    effort: Option<f64>,

    /// Stop with an error after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = positive, help_heading = "Working")]
    timeout: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FormatName {
    ForAnswers(Format),
    Junit,
    Github,
}

fn formats() -> impl TypedValueParser<Value = FormatName> {
    let names = FORMATS.names().into_iter().chain(["junit", "github"]).map(PossibleValue::new);
    PossibleValuesParser::new(names.chain([PossibleValue::new("md").hide(true)])).map(|name| {
        match FORMATS.value(&name) {
            Some(format) => FormatName::ForAnswers(format),
            None if name.eq_ignore_ascii_case("junit") => FormatName::Junit,
            None => FormatName::Github,
        }
    })
}

fn methods() -> impl TypedValueParser<Value = MethodChoice> {
    PossibleValuesParser::new(METHODS.names()).try_map(|name| METHODS.value(&name).ok_or("there is no such method"))
}

impl Options {
    /// The formats that only `check` has count as text here.
    pub fn setup(&self) -> Setup {
        let format = if let FormatName::ForAnswers(format) = self.format { format } else { Format::Text };
        let mut settings = Settings::default();
        (settings.method, settings.samples, settings.threads) =
            (self.method, self.samples, self.threads.map(usize::from));
        (settings.seed, settings.effort) = (self.seed.unwrap_or(settings.seed), self.effort.unwrap_or(settings.effort));
        Setup {
            settings,
            seeded: self.seed.is_some(),
            definitions: self.set.clone(),
            timeout: self.timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            format,
            digits: self.digits,
            color: self.color,
            mentions: Default::default(),
        }
    }
}

fn definition(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, expression)| (name.trim().to_owned(), expression.trim().to_owned()))
        .filter(|(name, expression)| !name.is_empty() && !expression.is_empty())
        .ok_or("write a name, = and its value, as in --set models=10")
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&n: &f64| n.is_finite() && n > 0.0).ok_or("write a number above 0, such as 10 or 0.5")
}

fn amount(text: &str) -> Result<f64, &'static str> {
    let amount = text.strip_suffix('%').map_or_else(|| text.parse(), |percent| format!("{percent}e-2").parse());
    amount.ok().filter(|&n: &f64| n.is_finite() && n >= 0.0).ok_or("write a number or a percentage, such as 0.05 or 1%")
}

/// Takes `1e6` too.
fn count(text: &str) -> Result<u64, &'static str> {
    let whole = positive(text).ok().filter(|n| n.fract() == 0.0 && *n <= 1e15);
    whole.map(|n| n as u64).ok_or("write a whole number from 1 to 1e15, such as 100000")
}

impl Cli {
    pub fn read(arguments: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        Self::try_parse_from(arranged(arguments.collect()))
    }
}

/// Moves the subcommand to the front, so that options mean the same on either side of it, and shields with a
/// space any piece of an expression that starts with a minus.
fn arranged(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let mut at = 1;
    while let Some(option) = arguments.get(at).and_then(|word| word.to_str()).filter(|word| is_option(word)) {
        at += if takes_value(option) { 2 } else { 1 };
    }
    let name = arguments.get(at).and_then(|word| word.to_str()).filter(|word| Command::has_subcommand(word));
    let takes_expression = matches!(name, None | Some("roll"));
    if name.is_some() {
        arguments[1..=at].rotate_right(1);
    }
    for argument in arguments.iter_mut().skip(1).take_while(|word| takes_expression && *word != "--") {
        if let Some(word) = argument.to_str().filter(|word| word.starts_with('-') && !is_option(word)) {
            *argument = format!(" {word}").into();
        }
    }
    arguments
}

/// `--seed`, `-n`, `-n6` and `-n=6` are options. `-`, `-3`, `-d6` and `-highest(2d6)` are not.
fn is_option(word: &str) -> bool {
    match word.as_bytes() {
        [b'-', b'-', letter, ..] | [b'-', letter] | [b'-', letter, b'=', ..] => letter.is_ascii_alphabetic(),
        [b'-', b'n', digits @ ..] => digits.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

fn takes_value(option: &str) -> bool {
    let command = Cli::command();
    let mut all = command.get_arguments().chain(command.get_subcommands().flat_map(clap::Command::get_arguments));
    all.any(|known| {
        let mut names = known.get_long().into_iter().chain(known.get_all_aliases().unwrap_or_default());
        let named = names.any(|name| option.strip_prefix("--") == Some(name))
            || known.get_short().is_some_and(|letter| option == format!("-{letter}"));
        named && known.get_action().takes_values()
    })
}
