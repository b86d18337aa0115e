//! Prints what each pass makes of a rule. `tests/engines/passes.rs` keeps snapshots of it.

use std::sync::Arc;

use super::{Aim, Expr, Form, Function, Resolver, Sites, Variant, flatten, gather, lift, regroup, running_total};
use crate::diagnostic::{Source, Sources, Span};
use crate::eval::{Compiler, Linker, Scope};
use crate::model::{Context, Global, with_room};
use crate::prob::Budget;
use crate::settings::Settings;
use crate::syntax::ast::StmtKind;

/// The last function that a script defines, its code after the first pass, and that of the first site at which it throws.
fn resolved(script: &str, game: bool) -> (Variant, Function, Function) {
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
            last = function.routine().map(|(routine, _)| Variant::general(function, routine.params.len()));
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
    let site = first_wait(&super::rewritten(&whole, Aim { game, ..Aim::default() }).body).unwrap();
    let site = Resolver::new(&mut sites, game, &mut cx).site(site).unwrap();
    (function, whole, site)
}

/// A script's last function at the first site where it throws, after each pass. With `wide`, all that the site holds is.
///
/// # Panics
///
/// If the script has a mistake, or that function never waits for dice.
pub fn passes(script: &str, game: bool, wide: bool) -> String {
    let (.., site) = with_room(|| resolved(script, game));
    let wide: Vec<_> = site.params.iter().filter(|_| wide).map(|(param, _)| param.at(site.body.span)).collect();
    let aim = Aim { game, keeps_pools: game, is_state: true, wide: &wide, ..Aim::default() };
    let flattened = flatten::flattened(site.clone(), aim);
    let gathered = gather::gathered(flattened.clone(), aim);
    let regrouped = regroup::regrouped(gathered.clone(), aim);
    let lifted = lift::lifted(regrouped.clone(), aim);
    let changed = |name, before: &Function, after: &Function| {
        if after.body == before.body { String::new() } else { format!("# {name}\n{after}\n\n") }
    };
    let moved = changed("gather", &flattened, &gathered) + &changed("regroup", &gathered, &regrouped);
    format!("{script}\n\n# resolve\n{site}\n\n# flatten\n{flattened}\n\n{moved}# lift\n{lifted}")
}

/// The place of the parameter in which a script's last function only carries a running total. It panics as [`passes`] does.
pub fn place_of_total(script: &str) -> Option<usize> {
    let (function, whole, _) = with_room(|| resolved(script, false));
    running_total(&whole, &function)
}
