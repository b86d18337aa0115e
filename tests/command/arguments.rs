use crate::{Ran, assert_mentions, oddsmith, printed, run, run_among};

#[test]
fn an_expression_may_be_split_or_start_with_a_minus() {
    assert_eq!(printed(&["P(d8", ">", "d6)"]), "56.25% (9/16)\n");
    assert_eq!(printed(&["-3", "-", "-4"]), "1\n");
    assert_eq!(printed(&["-mean(2d6)", "--digits", "1"]), "-7\n");
    assert_eq!(printed(&["-highest([2, 5])"]), "-5\n");
    assert_eq!(printed(&["--", "-2"]), "-2\n");
}

#[test]
fn options_may_stand_on_both_sides_of_the_subcommand() {
    let files: &[(&str, &[u8])] = &[("a.odds", b"x = 1; y = 1\nx / y")];
    let ran = run_among(files, &["--set", "x=2", "--digits", "4", "run", "a.odds", "--set", "y = 3"]);
    assert_eq!(ran.out, "0.6667 (2/3)\n");
}

#[test]
fn a_script_comes_from_a_pipe_a_dash_or_its_bare_name() {
    for arguments in [&[][..], &["run", "-"], &["-"]] {
        let ran = Ran::from(oddsmith(arguments).write_stdin("\u{feff}x = 2\r\nx + 1\r\n").output().unwrap());
        assert_eq!((ran.status, &*ran.out), (Some(0), "3\n"));
    }
    assert_eq!(run_among(&[("my rules.odds", b"6 * 7")], &["my rules.odds"]).out, "42\n");
    assert_mentions(&run(&["missing.odds"]).err, &["missing.odds", "no such file"]);
    assert_mentions(&run_among(&[("book.md", b"# Rules")], &["book.md"]).err, &["oddsmith render book.md"]);
    assert_eq!(printed(&["r = {odds: 3}; r.odds"]), "3\n");
}

#[test]
fn each_script_has_its_own_scope_and_an_error_stops_only_its_own() {
    let files: &[(&str, &[u8])] = &[("a.odds", b"armour = 1; armour"), ("b.odds", b"armour; 2"), ("c.odds", b"3")];
    let ran = run_among(files, &["run", "a.odds", "b.odds", "c.odds"]);
    assert_eq!((ran.status, &*ran.out), (Some(2), "1\n3\n"));
    assert_mentions(&ran.err, &["b.odds:1:1"]);
}

#[test]
fn use_is_relative_to_the_file_that_says_it() {
    let files: &[(&str, &[u8])] = &[("rules/a.odds", b"use \"../core.odds\"\nx"), ("core.odds", b"x = 5")];
    assert_eq!(run_among(files, &["run", "rules/a.odds"]).out, "5\n");
}

#[test]
fn bad_options_are_refused_by_name() {
    let bad = [
        ["--samples", "0"],
        ["--effort", "nan"],
        ["--timeout", "-1"],
        ["--threads", "0"],
        ["--digits", "1000"],
        ["--set", "x"],
        ["--method", "guess"],
        ["--format", "junit"],
    ];
    for [option, value] in bad {
        let ran = run(&["d6", option, value]);
        assert_eq!((ran.status, &*ran.out), (Some(2), ""), "{option}");
        assert!(ran.err.contains(option) || ran.err.contains(value), "{}", ran.err);
    }
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    assert_mentions(&printed(&["--help"]), &["oddsmith 'd8 vs d10'", "--method", "roll"]);
    for shell in ["bash", "zsh", "fish"] {
        assert_mentions(&printed(&["completions", shell]), &["oddsmith", "timeout", "markdown"]);
    }
}

#[test]
fn a_set_name_that_nothing_reads_is_an_error() {
    let ran = run(&["models = 10; models # modles", "--set", "modles=3"]);
    assert_eq!(ran.status, Some(2));
    assert_mentions(&ran.err, &["`modles`", "did you mean `models`"]);
    for script in ["use wh40k; 1", "toughness = 4; 1", "f(toughness) = toughness; f(1)", "{toughness: 1}.toughness"] {
        assert_eq!(run(&[script, "--set", "toughness=3"]).status, Some(2), "{script}");
    }
    let cell = run(&["u = {levy: {n: 1, m: 2}}; u.levy.n + u.levy.m", "--set", "u[\"levy\"].n=5"]);
    assert_eq!((&*cell.out, &*cell.err), ("7\n", ""));

    let files: [(&str, &[u8]); 4] = [
        ("other.odds", b"check 1 == 1"),
        ("core.odds", b"n = 2; hit = n+"),
        ("uses.odds", b"use \"core.odds\"; check P(hit) == 50%"),
        ("draft.md", b"With n models it is 4<!-- odds: m -->."),
    ];
    let warnings = |arguments: &str| run_among(&files, &arguments.split(' ').collect::<Vec<_>>()).err;
    for quiet in ["check . --set n=4 --set m=4", "run other.odds uses.odds --set n=4", "m --set m=n --set n=4"] {
        assert_eq!(warnings(quiet), "", "{quiet}");
    }
    for quiet in ["\"{n}\"", "(n)d6", "3+;bucket(n,4+)", "f(1) --set f(x)=n"] {
        assert_eq!(warnings(&format!("{quiet} --set n=4")), "", "{quiet}");
    }
    for subcommand in ["check", "render", "diff"] {
        let file = if subcommand == "diff" { "other.odds draft.md" } else { "draft.md" };
        let warned = warnings(&format!("{subcommand} {file} --set n=4 --set m=4"));
        assert!(warned.contains("--set n ") && !warned.contains("--set m "), "{warned}");
    }
}

#[test]
fn a_slip_on_the_command_line_is_put_right() {
    for (arguments, advice) in [
        (&["rendr", "a.markdown"][..], "oddsmith render a.markdown"),
        (&["a.markdown"], "oddsmith check a.markdown"),
        (&["run", "a.markdown"], "oddsmith check a.markdown"),
        (&["use core.odds"], "use \"core.odds\""),
        (&["render", "-", "--watch"], "cannot be watched"),
    ] {
        let ran = run_among(&[("a.markdown", b"# Rules")], arguments);
        assert_eq!(ran.status, Some(2));
        assert_mentions(&ran.err, &[advice]);
    }
}
