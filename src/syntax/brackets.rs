//! Lists, records and arguments.

use super::ast::{Arg, ExprKind, Ident, Key};
use super::grammar::{Children, Pair, Pairs, Rule};
use super::limits::CHAIN;
use super::names::distinct;
use super::reader::Reader;
use crate::diagnostic::{Fault, Result, Span};

impl Reader<'_> {
    pub fn list(&self, parts: Pairs<'_>, span: Span) -> Result<ExprKind> {
        let mut items = Vec::new();
        for part in parts {
            match part.as_rule() {
                Rule::weight => {
                    let die = format!("d{}", self.quoted(span));
                    return Err(Fault::new("a list's items have no weights or names")
                        .at(self.span(&part))
                        .help(format!("write `{die}` for a die with weights; a record goes in braces, as `{{hit: 3}}`"))
                        .fix_for(span, die, "for a die with weights"));
                }
                Rule::clauses => {
                    let item = Box::new(items.pop().expect("an item comes before `for`"));
                    let mut clauses = part.into_inner();
                    let binders = self.binders(&mut clauses)?;
                    let filter = clauses.next().map(|filter| self.boxed(filter)).transpose()?;
                    return Ok(ExprKind::Comprehension { item, binders, filter });
                }
                _ => items.push(self.expr(part)?),
            }
        }
        Ok(ExprKind::List(items))
    }

    pub fn record(&self, entries: Pairs<'_>) -> Result<ExprKind> {
        let mut fields = Vec::new();
        for entry in entries {
            let mut parts = entry.into_inner();
            fields.push((self.key(parts.required())?, self.expr(parts.required())?));
        }
        let names = fields.iter().filter_map(|(key, _)| if let Key::Field(name) = key { Some(name) } else { None });
        distinct(names.clone(), "field")?;
        let names: Vec<Ident> = names.cloned().collect();
        if names.len() < fields.len() {
            return Ok(ExprKind::KeyedRecord(fields));
        }
        Ok(ExprKind::Record(names.into_iter().zip(fields.into_iter().map(|(_, value)| value)).collect()))
    }

    fn key(&self, pair: Pair<'_>) -> Result<Key> {
        Ok(match pair.as_rule() {
            Rule::text => Key::Field(Ident { span: self.span(&pair), name: self.plain_text(pair, "a field's name")? }),
            Rule::index => Key::Value(self.expr(pair.into_inner().required())?),
            Rule::field => Key::Field(self.ident(&pair.into_inner().required())),
            _ => Key::Field(self.ident(&pair)),
        })
    }

    pub fn args(&self, parts: Pairs<'_>) -> Result<Vec<Arg>> {
        let mut args: Vec<Arg> = Vec::new();
        for part in parts {
            if matches!(part.as_rule(), Rule::named_arg | Rule::path_arg) {
                let mut sides = part.into_inner();
                let written = sides.required();
                let name = self.ident(&written);
                let path = written.into_inner().map(|key| self.key(key)).collect::<Result<Vec<_>>>()?;
                // Each change by a path is one more level of code.
                CHAIN.check(if path.is_empty() { 0 } else { path.len().max(args.len()) }, name.span)?;
                args.push(Arg { name: Some(name), path, value: self.expr(sides.required())? });
            } else if let Some(Arg { name: Some(named), .. }) = args.last() {
                let span = self.span(&part);
                return Err(Fault::new("an argument without a name cannot follow a named one").at(span).help(format!(
                    "move `{}` before `{}:`, or name it too",
                    self.quoted(span),
                    named.name
                )));
            } else {
                args.push(Arg { name: None, path: Vec::new(), value: self.expr(part)? });
            }
        }
        distinct(args.iter().filter_map(|arg| arg.name.as_ref()), "argument")?;
        Ok(args)
    }
}
