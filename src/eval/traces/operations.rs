//! The operators and built-ins that games use most, on symbols. Any other is left to the ordinary code.

use super::symbol::{Form, Sort, Symbol, Waiter};
use super::tape::{Tape, unusual};
use crate::diagnostic::{Result, Span};
use crate::eval::code::Throwing;
use crate::model::{Name, Native, Op, Question, Record, Value, values::ops};
use crate::syntax::ast::Comparison;

const ZERO: Symbol = Symbol::Known(Value::Int(0));

fn truth(truth: bool) -> Symbol {
    Symbol::Known(Value::Truth(truth))
}

/// The place of a field. Unlike a number, it is never worked out from the row.
fn field_place(like: &Record, name: &str) -> Option<usize> {
    like.place_of(name).ok().flatten()
}

/// The record whose names a symbol has.
fn like(symbol: &Symbol) -> Option<&Record> {
    match symbol {
        Symbol::Known(Value::Record(record)) => Some(record),
        Symbol::Made(made) if let Form::Record(like) = &made.form => Some(like),
        _ => None,
    }
}

fn record_of(names: impl Iterator<Item = Name>) -> Form {
    let Value::Record(like) = Record::value(names.map(|name| (name, Value::Int(0))).collect()) else { unreachable!() };
    Form::Record(like)
}

impl Tape<'_> {
    pub fn binary(&mut self, op: Op, a: Symbol, b: Symbol, span: Span) -> Result<Symbol> {
        let (sorts, is_known) = (a.simple().zip(b.simple()), a.known().and(b.known()).is_some());
        let is_positive = matches!(b, Symbol::Known(Value::Int(1..)));
        match (op, sorts) {
            _ if is_known => {}
            (Op::Compare(Comparison::Equal | Comparison::NotEqual), Some((Sort::Text, Sort::Text))) => {
                return self.operate(op, &a, &b, Sort::Truth);
            }
            (_, Some((Sort::Text, _) | (_, Sort::Text))) => {}
            (Op::Compare(_), Some(_)) => return self.operate(op, &a, &b, Sort::Truth),
            (Op::Add | Op::Subtract | Op::Multiply | Op::Max | Op::Min, Some(_)) => {
                return self.operate(op, &a, &b, Sort::Whole);
            }
            (Op::FloorDivide | Op::Modulo, Some(_)) if is_positive => return self.operate(op, &a, &b, Sort::Whole),
            _ if a.is_rule() && !b.has_dice() => return Ok(Form::Waits(Waiter::Operator(op, 0), span).of(vec![b, a])),
            _ if b.is_rule() && !a.has_dice() => return Ok(Form::Waits(Waiter::Operator(op, 1), span).of(vec![a, b])),
            (Op::Add | Op::Subtract, None) => {
                if let Some(sum) = self.by_fields(op, &a, &b, span)? {
                    return Ok(sum);
                }
            }
            _ => {}
        }
        self.ordinary(vec![a, b], move |sides, cx| op.apply(sides[0].clone(), sides[1].clone(), span, cx))
    }

    /// Of two records, where the first has every field of the second.
    fn by_fields(&mut self, op: Op, a: &Symbol, b: &Symbol, span: Span) -> Result<Option<Symbol>> {
        let Some((own, other)) = like(a).zip(like(b)) else { return Ok(None) };
        let places: Option<Vec<_>> = other.names().map(|name| own.names().position(|its| its == name)).collect();
        let totalled = self.prepared(a.clone(), Throwing::Plain, span)?;
        let (Some(places), Some((_, mut parts)), Some((_, more))) = (places, totalled.opened(), b.opened()) else {
            return Ok(None);
        };
        for (place, more) in places.into_iter().zip(more) {
            parts[place] = self.binary(op, parts[place].clone(), more, span)?;
        }
        Ok(Some(record_of(own.names()).of(parts)))
    }

    pub fn field(&mut self, of: Symbol, name: Name, span: Span) -> Result<Symbol> {
        if let Symbol::Made(made) = &of
            && let Some(place) = like(&of).and_then(|like| field_place(like, name.as_str()))
        {
            return Ok(made.parts[place].clone());
        }
        self.ordinary(vec![of], move |of, cx| ops::field(of[0].clone(), name, span, cx))
    }

    pub fn native(&mut self, native: &'static Native, args: Vec<Symbol>, span: Span) -> Result<Symbol> {
        let result = match (native.name, &args[..]) {
            _ if args.iter().all(|arg| arg.known().is_some()) => None,
            ("as truth", [test @ Symbol::Slot(_, Sort::Truth)]) => Some(test.clone()),
            ("as truth", [rule]) if rule.is_rule() => {
                let check = Symbol::Known(Value::Function(native.awaiting(span)));
                Some(Form::Waits(Waiter::Function(Some(Throwing::Truth)), span).of(vec![check, rule.clone()]))
            }
            ("not", [test @ Symbol::Slot(_, Sort::Truth)]) => {
                Some(self.operate(Op::Compare(Comparison::Equal), test, &ZERO, Sort::Truth)?)
            }
            ("[]", [of @ Symbol::Made(_), key]) => self.place(of, key)?.map(|(_, parts, place)| parts[place].clone()),
            ("put", [of, value, keys @ ..]) => self.put(of, value, keys)?,
            ("with by name", [of, Symbol::Known(Value::Text(name)), _]) => {
                like(of).and_then(|like| field_place(like, &name.text)).map(|_| of.clone())
            }
            _ => None,
        };
        result.map_or_else(|| self.ordinary(args, move |args, cx| native.call(args, span, cx)), Ok)
    }

    /// A list or record, opened, with the place that a key names.
    fn place(&mut self, of: &Symbol, key: &Symbol) -> Result<Option<(Form, Vec<Symbol>, usize)>> {
        let opened = match of {
            _ if key.has_dice() => None,
            Symbol::Made(made) if matches!(made.form, Form::Filtered) => Some((Form::List, self.items(of)?)),
            _ => of.opened(),
        };
        let Some((form, parts)) = opened else { return Ok(None) };
        let place = match (&form, self.pin(key)?.totalled(self.cx)?) {
            (Form::Record(like), Value::Text(name)) => field_place(like, &name.text),
            (Form::List, Value::Int(place)) => Question::index(place, parts.len(), "", "").ok(),
            (Form::List, Value::Text(label)) => {
                let is_named = |place: &usize| like(&parts[*place]).and_then(Record::label) == Some(&label.text);
                let mut rows = (0..parts.len()).filter(is_named);
                rows.next().filter(|_| rows.next().is_none())
            }
            _ => None,
        };
        Ok(place.map(|place| (form, parts, place)))
    }

    fn put(&mut self, of: &Symbol, value: &Symbol, keys: &[Symbol]) -> Result<Option<Symbol>> {
        let Some((key, deeper)) = keys.split_first() else { return Ok(Some(value.clone())) };
        let Some((form, mut parts, place)) = self.place(of, key)? else { return Ok(None) };
        let Some(changed) = self.put(&parts[place], value, deeper)? else { return Ok(None) };
        parts[place] = changed;
        Ok(Some(form.of(parts)))
    }

    /// None where it is left to the ordinary code. The last arguments carry `names`.
    pub fn builtin(&mut self, name: &str, args: &[Symbol], names: &[Name], span: Span) -> Result<Option<Symbol>> {
        let (by_place, named) = args.split_at(args.len() - names.len());
        let is_list =
            |symbol: &Symbol| matches!(symbol, Symbol::Made(made) if matches!(made.form, Form::List | Form::Filtered));
        Ok(match (name, by_place, named) {
            ("in_turn", ..) => Some(self.in_turn(by_place, names, named, span)?),
            ("choose" | "enemy_chooses", [], [_, ..]) => {
                Some(self.choice(record_of(names.iter().copied()).of(named.to_vec()), name != "choose", span)?)
            }
            ("choose" | "enemy_chooses", [options], []) if !options.is_roll() => {
                Some(self.choice(options.clone(), name != "choose", span)?)
            }
            _ if args.iter().all(|arg| arg.known().is_some()) => None,
            ("with", [of], _) if let Some((Form::Record(like), mut parts)) = of.opened() => {
                let places: Option<Vec<_>> = names.iter().map(|name| field_place(&like, name.as_str())).collect();
                places.map(|places| {
                    places.into_iter().zip(named).for_each(|(place, value)| parts[place] = value.clone());
                    Form::Record(like).of(parts)
                })
            }
            ("keys", [of], []) => like(of).map(|like| {
                Symbol::Known(Value::list(
                    like.names().zip(0..).map(|(name, place)| Value::text(name.as_str(), place)).collect(),
                ))
            }),
            ("values", [of], []) if let Some((Form::Record(_), parts)) = of.opened() => Some(Form::List.of(parts)),
            ("len" | "sum" | "any" | "all", [list], []) if is_list(list) => self.fold(name, list)?,
            ("min" | "max", [list], []) if is_list(list) => {
                let items = self.items(list)?;
                self.extreme(name, &items, span)?
            }
            ("min" | "max", [_, _, ..], []) => self.extreme(name, by_place, span)?,
            _ => None,
        })
    }

    fn extreme(&mut self, name: &str, items: &[Symbol], span: Span) -> Result<Option<Symbol>> {
        let op = if name == "min" { Op::Min } else { Op::Max };
        if items.len() < 2 || !items.iter().all(|item| item.simple() == Some(Sort::Whole) || item.is_rule()) {
            return Ok(None);
        }
        items[1..].iter().try_fold(items[0].clone(), |best, item| self.binary(op, best, item.clone(), span)).map(Some)
    }

    /// With no fork, whichever items are in the list.
    fn fold(&mut self, name: &str, list: &Symbol) -> Result<Option<Symbol>> {
        let (op, start, sort) = match name {
            "any" => (Op::Max, truth(false), Sort::Truth),
            "all" => (Op::Min, truth(true), Sort::Truth),
            _ => (Op::Add, ZERO, Sort::Whole),
        };
        let mut entries = self.entries(list)?;
        if name == "len" {
            entries.iter_mut().for_each(|(_, item)| *item = Symbol::Known(Value::Int(1)));
        } else if !entries.iter().all(|(_, item)| item.simple().is_some_and(|own| own == sort || own == Sort::Truth)) {
            return Ok(None);
        }
        let mut result = None;
        for (present, item) in entries {
            let item = if item.simple() == Some(sort) { item } else { self.operate(Op::Add, &item, &ZERO, sort)? };
            let item = self.select(&present, &item, &start)?;
            result = Some(result.map_or_else(|| Ok(item.clone()), |result| self.operate(op, &result, &item, sort))?);
        }
        Ok(result.or(Some(start)))
    }

    /// Options with no names are known by their values, and records are padded, so those are pinned.
    fn choice(&mut self, options: Symbol, enemy: bool, site: Span) -> Result<Symbol> {
        let options = if let Symbol::Slot(..) = options { Symbol::Known(self.pin(&options)?) } else { options };
        let (form, mut options) = match (&options, options.opened()) {
            (Symbol::Known(Value::Hand(hand)), _) => {
                (Form::List, hand.dice(self.cx)?.0.iter().cloned().map(Symbol::Known).collect())
            }
            (_, Some(opened)) => opened,
            _ => (Form::List, self.items(&options)?),
        };
        for option in &mut options {
            if matches!(option, Symbol::Slot(_, sort) if *sort == Sort::Other || matches!(form, Form::List)) {
                *option = Symbol::Known(self.pin(option)?);
            }
        }
        let mut records = options.iter().filter_map(like);
        let first = records.next();
        let has_all = |record: &Record, first: &Record| {
            record.fields.len() == first.fields.len() && first.names().all(|name| record.names().any(|own| own == name))
        };
        if options.is_empty() || first.is_some_and(|first| !records.all(|record| has_all(record, first))) {
            return Err(unusual());
        }
        Ok(Form::Choice { enemy, site }.of(vec![form.of(options)]))
    }
}
