//! What each pass makes of a rule. That the result is right is for `tests/engines/compact_rules.rs` and `spellings.rs`.

use std::sync::Arc;

use super::{Aim, Expr, Form, Function, Resolver, Sites, flatten, lift, running_total};
use crate::diagnostic::{Source, Sources, Span};
use crate::eval::{Compiler, Linker, Scope};
use crate::model::{Closure, Context, Global, with_room};
use crate::prob::Budget;
use crate::settings::Settings;
use crate::syntax::ast::StmtKind;

/// The last function that a script defines, its code after the first pass, and that of the first site at which it throws.
fn resolved(script: &str, game: bool) -> (Arc<Closure>, Function, Function) {
    let (settings, mut sources, mut linker, scope) =
        (Settings::default(), Sources::default(), Linker::default(), Scope::default());
    let budget = Budget::new(&settings, None);
    let (mut cx, mut last) =
        (Context::new(settings, budget, Arc::default(), crate::engine::engines(&crate::eval::Evaluator)), None);
    let span = Span::new(sources.add(&Source::new("test", script)), 0..script.len());
    for statement in crate::syntax::parse(script, span).unwrap() {
        let StmtKind::Define(definition) = &statement.kind else { continue };
        let slot = linker.slot(scope.file, &definition.name.name);
        let global = Compiler::new(&mut linker, &scope, &mut cx, &sources).definition(definition, slot).unwrap();
        if let Global::Function(function) = &global {
            last = Some(function.clone());
        }
        let globals = Arc::make_mut(&mut cx.globals);
        globals.resize(globals.len().max(slot + 1), None);
        globals[slot] = Some(global);
    }
    fn first_wait(expr: &Expr) -> Option<usize> {
        if let Form::Wait(site) = expr.form { Some(site) } else { expr.parts.iter().find_map(first_wait) }
    }
    let (function, mut sites) = (last.unwrap(), Sites::default());
    let whole = Resolver::new(&mut sites, game, &mut cx).function(&function).unwrap();
    let site = first_wait(&super::rewritten(&whole, Aim { game, throws_first: false, wide: &[] }).body).unwrap();
    let site = Resolver::new(&mut sites, game, &mut cx).site(site).unwrap();
    (function, whole, site)
}

/// The script, and its first site after each pass. With `wide`, all that the site holds is.
fn passes(script: &str, game: bool, wide: bool) -> String {
    let (.., site) = resolved(script, game);
    let wide: Vec<_> = site.params.iter().filter(|_| wide).map(|(param, _)| param.at(site.body.span)).collect();
    let aim = Aim { game, throws_first: false, wide: &wide };
    let flattened = flatten::flattened(site.clone(), aim);
    let lifted = lift::lifted(flattened.clone(), aim);
    format!("{script}\n\n# resolve\n{site}\n\n# flatten\n{flattened}\n\n# lift\n{lifted}")
}

const RULES: [(&str, &str, bool, bool); 5] = [
    (
        "helpers_are_inlined",
        "most = 3\nleft(n, lost) = max(0, n - lost)\ngo(a, b) = { roll r = pairs((min(a, most))d6, 2d6); go(left(a, r.loss), left(b, r.win)) }",
        false,
        false,
    ),
    (
        "dice_leave_the_arguments",
        "go(roll a, roll b) = if a <= 0 then 0 else go(a - (bucket b 5+), b - (bucket a 6+))",
        false,
        true,
    ),
    (
        "pools_that_meet_are_lifted_together",
        "go(a, b) = { roll x = (min(a, 3))d6; roll y = 2d6; if x[1] > y[1] then go(a, b - 1) else go(a - 1, b) }",
        false,
        true,
    ),
    (
        "pools_that_do_not_meet_are_lifted_apart",
        "go(a, b) = { roll x = (a)d6; roll y = (b)d6; go(a - count(y, 5+), b - count(x, 6)) }",
        false,
        true,
    ),
    (
        "a_choice_leaves_its_condition",
        "go(n, t) = if 4+ then 1 + go(n - 1, t) else if t > 0 and choose(spend: true, keep: false) then go(n, t - 1) else 0",
        true,
        false,
    ),
];

#[test]
fn each_pass_gives_what_it_should() {
    for (name, script, game, wide) in RULES {
        insta::assert_snapshot!(name, with_room(|| passes(script, game, wide)));
    }
}

#[test]
fn a_running_total_is_only_added_to() {
    for (ending, onward, place) in [
        ("n", "go(left - 1, n + 2)", Some(1)),
        ("n - left", "go(left - 1, left + n)", Some(1)),
        ("0", "go(left - 1, n + 2)", None),
        ("n + n", "go(left - 1, n + 2)", None),
        ("left - n", "go(left - 1, n + 2)", None),
        ("n", "go(left - n, n + 2)", None),
        ("n", "go(left - 1, n * 2)", None),
    ] {
        let script = format!("go(left, roll n) = if left == 0 or 6+ then {ending} else {onward}");
        let (function, whole, _) = with_room(|| resolved(&script, false));
        assert_eq!(running_total(&whole, &function), place, "{ending}, {onward}");
    }
}
