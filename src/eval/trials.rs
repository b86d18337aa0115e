//! Lends `tune` and `levers` their figures, to work out as `what_if` does, and the definitions behind them.

use super::code::{Form, Frame, GlobalName, Node, Routine, Trial, WhatIf};
use super::places::Place;
use super::reads::{Read, search};
use crate::design::{self, Change, Definition, Figures, Spot, must_stop};
use crate::diagnostic::{Result, Span};
use crate::model::{Context, Global, Value};
use crate::prob::OrderedMap;
use crate::sorting::Sorting;

impl Trial {
    /// `changes` are the call's named arguments.
    pub(super) fn run(
        &self,
        call: &WhatIf,
        changes: Vec<(Place, Value)>,
        frame: &mut Frame,
        span: Span,
        cx: &mut Context,
    ) -> Result<Value> {
        let wanted = call.wanted().map(|wanted| wanted.run(frame, cx)?.totalled(cx)).transpose()?;
        let spot = |((Place { name, keys }, value), written): ((Place, Value), &String)| {
            (Spot { name, keys, written: written.clone() }, value)
        };
        let named: Vec<_> = changes.into_iter().zip(&self.places).map(spot).collect();
        let named: Vec<Change> = named.iter().map(|(spot, value)| (spot, value.clone())).collect();
        let frame = &*frame;
        let given = |changes: &[Change], cx: &mut Context| {
            let place = |(spot, value): &Change| (Place { name: spot.name, keys: spot.keys.clone() }, value.clone());
            call.supposing(changes.iter().map(place).collect(), &mut frame.to_vec(), span, cx)
        };
        let figures = Figures { written: &self.figures, items: &self.items, given: &given, span };
        match wanted {
            Some(wanted) => design::tune(&figures, &wanted, &named, cx),
            None => design::levers(&figures, &definitions(call, span, cx)?, &named, cx),
        }
    }
}

/// The top-level names, other than functions, that the figures read. They are in the order of their definitions.
fn definitions(call: &WhatIf, span: Span, cx: &mut Context) -> Result<Vec<Definition>> {
    let globals = cx.globals.clone();
    let definition = |name: &GlobalName| globals.get(name.slot).and_then(Option::as_ref);
    let mut reached: OrderedMap<usize, (&GlobalName, &Routine)> = OrderedMap::default();
    let mut bodies = vec![&*call.subject];
    while let Some(body) = bodies.pop() {
        for (name, _) in body.names() {
            cx.budget.spend(100)?;
            if let Some(routine) = definition(name).and_then(Global::routine)
                && reached.insert(name.slot, (name, routine)).is_none()
            {
                bodies.push(&routine.body);
            }
        }
    }
    let is_rule = |name: &GlobalName| matches!(definition(name), Some(Global::Rule(_)));
    let is_private = |name: &GlobalName| name.bundled && name.name.as_str().starts_with('_');
    let mut rules: Vec<_> = reached.into_values().filter(|(name, _)| is_rule(name) && !is_private(name)).collect();
    rules.order_by_key(|(_, routine)| routine.number);
    let mut found: Vec<Definition> = Vec::new();
    for (name, Routine { body, .. }) in rules {
        // `what_if` goes by the name alone, whichever file gives it its meaning.
        if found.iter().any(|known| known.name == name.name)
            || search(&call.subject, None, name.name, &|_, _| true, cx)? == Read::Never
        {
            continue;
        }
        let node = Node { form: Form::Global(Box::new(name.clone())), span };
        let value = match call.outside(&node, cx) {
            Err(fault) if !must_stop(&fault) => continue,
            value => value?,
        };
        let text = cx.budget.shelf().text(body.span).unwrap_or_default();
        found.push(Definition {
            name: name.name,
            value,
            text,
            stands_alone: !body.names().iter().any(|it| is_rule(it.0)),
        });
    }
    Ok(found)
}
