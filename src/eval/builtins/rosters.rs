//! `read_as`: a row of somebody's roster as the record that a library's rules read, with nothing passed over unseen.

use super::texts::keyword_value;
use super::{Entry, sheets};
use crate::diagnostic::{Fault, Result};
use crate::model::Takes::Outcome;
use crate::model::{Call, Context, Key, Meta, Name, Native, Record, Tag, Target, Value};
use crate::sheet::{self, Keyword};

pub(super) static ENTRIES: &[Entry] = &[Entry {
    name: "read_as",
    group: sheets::GROUP,
    signature: "read_as(row, form)",
    about: "A row as a library reads it: a record with the fields of form.like, found under form.headings or among form.keywords. A column of targets or dice that the form does not know is an error. The manual's page on libraries lists all that a form may hold.",
    examples: &[
        r#"read_as({Sv: 3, Rules: "Tough"}, {like: {save: 7+, tough: false}, headings: {save: "Sv"}, keywords: {tough: "Tough"}})"#,
    ],
    params: &["row", "form"],
    run: Some(&Native::new("read_as", &[Outcome], read_as)),
}];

const FORM: [&str; 7] = ["like", "needed", "headings", "keywords", "lists", "known", "strict"];

/// With no regard to letter case, spaces or punctuation.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric() || *c == '+').flat_map(char::to_lowercase).collect()
}

/// What a text lists, or a list of such texts.
fn listed(value: &Value) -> Result<Vec<&str>> {
    match value {
        Value::Text(text) => Ok(sheet::keywords(&text.text).iter().map(|keyword| keyword.written).collect()),
        Value::List(list) => Ok(list.items.iter().map(listed).collect::<Result<Vec<_>>>()?.concat()),
        other => Err(other.unfit("a list of names", "a text such as \"Dodge, Gauss\"")),
    }
}

struct Form<'a> {
    like: &'a Record,
    /// Each spelling, made plain, with its stat.
    headings: Vec<(String, Name)>,
    keywords: Vec<(String, Name)>,
    /// Keywords such as `Anti-…`, by how they start.
    families: Vec<(&'a str, Name)>,
    needed: Vec<String>,
    lists: Vec<String>,
    known: Vec<String>,
    ignored: Vec<String>,
    strict: bool,
}

impl<'a> Form<'a> {
    fn new(form: &'a Record, like: &'a Record, row: &Record) -> Result<Self> {
        if let Some(name) = form.names().find(|name| !FORM.contains(&name.as_str())) {
            return Err(Fault::new(format!("a form has no field `{name}`")).help(format!("it has {}", FORM.join(", "))));
        }
        let names = |record: &Record, field| -> Result<Vec<String>> {
            Ok(record.find(field)?.map_or(Ok(Vec::new()), listed)?.into_iter().map(plain).collect())
        };
        let spellings = |field| match form.find(field)? {
            None => Ok(Vec::new()),
            Some(Value::Record(table)) => {
                let each = table
                    .fields
                    .iter()
                    .map(|(stat, names)| Ok(listed(names)?.into_iter().map(|name| (name, *stat)).collect::<Vec<_>>()));
                Ok(each.collect::<Result<Vec<_>>>()?.concat())
            }
            Some(other) => Err(other.unfit(&format!("a form's `{field}`"), "a record")),
        };
        let (families, keywords): (Vec<_>, Vec<_>) =
            spellings("keywords")?.into_iter().partition(|(name, _)| name.ends_with('…'));
        let made_plain = |(name, stat): (&str, Name)| (plain(name), stat);
        let own = like.names().map(|stat| (stat.as_str(), stat));
        Ok(Self {
            like,
            headings: own.chain(spellings("headings")?).chain(keywords.clone()).map(made_plain).collect(),
            keywords: keywords.into_iter().map(made_plain).collect(),
            families: families.into_iter().map(|(name, stat)| (name.trim_end_matches(['…', '-']), stat)).collect(),
            needed: names(form, "needed")?,
            lists: names(form, "lists")?,
            known: names(form, "known")?,
            ignored: names(row, "ignore")?,
            strict: form.find("strict")?.map_or(Ok(false), |strict| strict.truth("`strict`"))?,
        })
    }

    /// The stat that this spelling sets, and for one of a family, the rest of its name.
    fn stat<'n>(&self, table: &[(String, Name)], name: &'n str) -> Option<(Name, Option<&'n str>)> {
        let spelling = plain(name);
        let member = |(start, stat): &(&str, Name)| {
            let (first, rest) = name.split_once(['-', ' ', '_'])?;
            first.eq_ignore_ascii_case(start).then(|| (*stat, Some(rest.trim())))
        };
        let found = table.iter().find(|(known, _)| *known == spelling);
        found.map(|(_, stat)| (*stat, None)).or_else(|| self.families.iter().find_map(member))
    }

    /// `3` for `3+`, and `yes` for true.
    fn of_its_kind(&self, stat: Name, value: &Value) -> Value {
        let says = |words: &[&str]| matches!(value, Value::Text(it) if words.contains(&&*it.text.to_lowercase()));
        match (self.like.get(stat), value) {
            (Some(none @ Value::Target(_)), Value::Int(0)) if !self.needed.contains(&plain(stat.as_str())) => {
                none.clone()
            }
            (Some(Value::Target(_)), Value::Int(2..=7)) => Target::plain(value.clone(), true).value(),
            (Some(Value::Truth(_)), Value::Int(n @ (0 | 1))) => Value::Truth(*n == 1),
            (Some(Value::Truth(_)), _) if says(&["yes", "y", "x", "✓", "✔"]) => Value::Truth(true),
            (Some(like), _) if says(&["no", "n", "none"]) && !self.needed.contains(&plain(stat.as_str())) => {
                if matches!(like, Value::Text(_)) { value.clone() } else { like.clone() }
            }
            _ => value.clone(),
        }
    }
}

/// Where a stat's value comes from. The first of these wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    OwnName,
    /// A field that a script has added to the row.
    Added,
    Column,
    Keyword,
}

struct Finding {
    stat: Name,
    source: Source,
    heading: String,
    value: Result<Value>,
}

struct Reader<'a> {
    form: Form<'a>,
    row: &'a Record,
    call: Call<'a>,
    findings: Vec<Finding>,
    /// Of families, each with its stat.
    members: Vec<(Name, Name, Value)>,
    keywords: Vec<&'a str>,
    /// The headings of the cells that no script has changed.
    as_typed: Vec<&'a str>,
}

fn read_as(call: Call, cx: &mut Context) -> Result<Value> {
    let [Value::Record(row), Value::Record(form)] = call.args else {
        return Err(match &call.args[0] {
            Value::Record(_) => call.args[1].unfit("a form", "a record"),
            other => other.unfit("this", "a record, or a row of a sheet"),
        });
    };
    let Value::Record(like) = form.field("like")? else { return Err(Fault::new("a form's `like` must be a record")) };
    cx.budget.spend(60 + 10 * row.fields.len() as u64)?;
    // What a library has built itself is read already.
    if row.origin.is_none() && like.names().all(|stat| row.get(stat).is_some() || row.is_unreadable(stat.as_str())) {
        return Ok(call.args[0].clone());
    }
    let key = Key::of_call(Meta::of(Tag::BuiltIn, "read_as"), call.args);
    if let Some((known, _)) = cx.memos().calls.get(&key) {
        return Ok(known.clone());
    }
    let [row_size, form_size] = [0, 1].map(|at| u64::from(call.args[at].meta().size));
    cx.budget.spend(600 * (row_size + form_size) + 20 * row_size * (row_size + form_size))?;
    let form = Form::new(form, like, row)?;
    let mut as_typed = Vec::new();
    if let Some(origin) = &row.origin {
        for (heading, cell) in origin.sheet.headings().iter().zip(origin.row().cells()) {
            let Some(cell) = cell else { continue };
            let typed = sheets::cell_value(&cell.meaning, cell.text(), 0, call.span, cx)?;
            as_typed.extend((row.find(heading).ok().flatten() == Some(&typed)).then_some(heading.as_str()));
        }
    }
    let (findings, members, keywords) = Default::default();
    let mut reader = Reader { form, row, call, findings, members, keywords, as_typed };
    row.cells().try_for_each(|(heading, cell)| reader.column(heading, cell, cx))?;
    let read = reader.record()?;
    cx.memos().calls.insert(key, read.clone(), Default::default(), 30 * read.meta().size as usize);
    Ok(read)
}

impl<'a> Reader<'a> {
    /// None for a record that is no row, and for a field that a script has added.
    fn sheet_column(&self, heading: &str) -> Option<usize> {
        self.row.origin.as_ref()?.sheet.headings().iter().position(|own| own == heading)
    }

    fn is_added(&self, heading: &str) -> bool {
        self.row.origin.is_some() && self.sheet_column(heading).is_none()
    }

    /// Such as `units.csv, row 4, column Dodge`.
    fn place(&self, heading: &str) -> String {
        match (&self.row.origin, self.sheet_column(heading)) {
            (Some(origin), Some(column)) => origin.sheet.place(origin.row().number(), column),
            _ => format!("the field `{heading}`"),
        }
    }

    /// A target or dice in a column that says yes or no would be thrown, where something else was meant.
    fn of_its_kind(&self, stat: Name, heading: &str, value: &Value) -> Result<Value> {
        match (self.form.like.get(stat), value) {
            (Some(Value::Truth(_)), Value::Target(_) | Value::Roll(_)) if self.is_as_typed(heading) => {
                let fault = value.unfit(&format!("{}: `{stat}`", self.place(heading)), "true or false");
                Err(fault.help(pass_over(heading)))
            }
            _ => Ok(self.form.of_its_kind(stat, value)),
        }
    }

    /// Whether the field is still what the sheet's cell says.
    fn is_as_typed(&self, heading: &str) -> bool {
        self.as_typed.contains(&heading)
    }

    fn column(&mut self, heading: &'a str, cell: Result<&'a Value>, cx: &mut Context) -> Result<()> {
        let spelling = plain(heading);
        let is_label = spelling == "name"
            || self.row.origin.as_ref().is_some_and(|origin| self.sheet_column(heading) == Some(origin.sheet.label));
        if spelling == "ignore" || self.form.ignored.contains(&spelling) {
            return Ok(());
        }
        if self.form.lists.contains(&spelling) && !is_label {
            return self.list(heading, listed(cell?).unwrap_or_default(), cx);
        }
        match (self.form.stat(&self.form.headings, heading), cell) {
            (Some((stat, Some(member))), cell) => self.members.push((stat, Name::new(member), cell?.clone())),
            (Some((stat, None)), cell) if !is_label || self.row.origin.is_none() => {
                let source = match heading {
                    _ if spelling == plain(stat.as_str()) => Source::OwnName,
                    _ if self.is_added(heading) => Source::Added,
                    _ => Source::Column,
                };
                let value = cell.and_then(|value| self.of_its_kind(stat, heading, value));
                self.findings.push(Finding { stat, source, heading: heading.to_owned(), value });
            }
            (_, Ok(value)) if !is_label && !self.is_added(heading) => {
                // Whatever its heading, a column that lists a keyword which matters is one of keywords.
                let items = if let Value::Text(_) = value { listed(value)? } else { Vec::new() };
                if items.iter().any(|item| self.form.stat(&self.form.keywords, Keyword::of(item).name).is_some()) {
                    return self.list(heading, items, cx);
                }
                if !self.form.known.contains(&spelling) {
                    self.refuse_unread(heading, value)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn refuse_unread(&self, heading: &str, value: &Value) -> Result<()> {
        let kind = match value {
            Value::Target(_) => "a target",
            Value::Roll(_) => "dice",
            Value::Text(text) if matches!(text.text.as_bytes(), [b'2'..=b'6', b'+', ..]) => "a target",
            // Under an unknown heading, that is most often the armour piercing.
            Value::Int(..0) if self.form.strict => "a modifier",
            _ => return Ok(()),
        };
        // As after with(row, invulnerable: row.Dodge).
        let is_copy = |(field, own): &(Name, Value)| {
            own == value && self.form.like.get(*field).is_some() && self.sheet_column(field.as_str()).is_none()
        };
        if self.row.fields.iter().skip_while(|(field, _)| field.as_str() != heading).any(is_copy) {
            return Ok(());
        }
        let fits = |like: &Value| {
            matches!(like, Value::Target(_)) == (kind == "a target")
                && !matches!(like, Value::Truth(_) | Value::Text(_))
        };
        let stats: Vec<_> =
            self.form.like.fields.iter().filter(|(_, like)| fits(like)).map(|it| it.0.as_str()).collect();
        let name_it = match self.row.origin {
            Some(_) => format!(
                "to name it, write: sheet(…, headings: {{{heading:?}: \"…\"}}), with one of {}",
                stats.join(", ")
            ),
            None => format!("call it one of {}, or give `sheet` headings: {{{heading:?}: \"…\"}}", stats.join(", ")),
        };
        Err(Fault::new(format!(
            "{}: the library does not know what {heading} is, and it holds {kind}",
            self.place(heading)
        ))
        .help(format!("{name_it}\n{}", pass_over(heading))))
    }

    fn list(&mut self, heading: &str, items: Vec<&'a str>, cx: &mut Context) -> Result<()> {
        cx.budget.spend(items.len() as u64 * (3000 + 10 * self.findings.len() as u64))?;
        for keyword in items.into_iter().map(Keyword::of) {
            self.keywords.push(keyword.written);
            let spelling = plain(keyword.name);
            if self.form.ignored.contains(&spelling) || self.form.ignored.contains(&plain(keyword.written)) {
                continue;
            }
            let has_target = keyword.written.as_bytes().array_windows().any(|it| matches!(it, [b'2'..=b'6', b'+']));
            match self.form.stat(&self.form.keywords, keyword.name) {
                Some((stat, Some(member))) => {
                    self.members.push((stat, Name::new(member), keyword_value(&keyword, self.call, cx)?));
                }
                Some((stat, None)) => {
                    let value =
                        keyword_value(&keyword, self.call, cx).and_then(|it| self.of_its_kind(stat, heading, &it));
                    let heading = keyword.written.to_owned();
                    self.findings.push(Finding { stat, source: Source::Keyword, heading, value });
                }
                None if self.form.known.contains(&spelling) || !(self.form.strict || has_target) => {}
                None => {
                    let (place, written) = (self.place(heading), keyword.written);
                    return Err(Fault::new(format!("{place}: the library does not know the keyword {written:?}"))
                        .help(format!(
                            "mend its spelling, or give what it does as a stat, in a column or by with(row, …)\n{}",
                            pass_over(keyword.name)
                        )));
                }
            }
        }
        Ok(())
    }

    /// None if the row says nothing of it.
    fn value(&self, stat: Name) -> Option<Result<Value>> {
        let all = self.findings.iter().filter(|finding| finding.stat == stat);
        let first = all.clone().min_by_key(|finding| finding.source)?;
        let differs =
            |other: &&Finding| other.source == first.source && other.value.as_ref().ok() != first.value.as_ref().ok();
        let Some(other) = all.clone().find(differs) else { return Some(first.value.clone()) };
        let [a, b] = [&first.heading, &other.heading];
        let row = self.row.origin.as_ref().map_or("this record".to_owned(), |origin| origin.place());
        Some(Err(Fault::new(format!("{row}: its {stat} could be {a} or {b}"))
            .help(format!("say which: with(row, {stat}: …)\n{}", pass_over(b)))))
    }

    /// Why a stat that has no default is not there.
    fn missing(&self, stat: Name) -> Fault {
        let Some(origin) = &self.row.origin else {
            return Fault::new(format!("this record has no field `{stat}`")).help(format!("add it: {{{stat}: …}}"));
        };
        let is_its = |heading: &&String| self.form.stat(&self.form.headings, heading).is_some_and(|it| it.0 == stat);
        match origin.sheet.headings().iter().find(is_its) {
            Some(blank) => origin.lacks(blank),
            None => Fault::new(format!("{} has no column for `{stat}`", origin.sheet.name())).help(format!(
                "its headings are {}\nto name one, write: sheet(…, headings: {{\"…\": \"{stat}\"}})",
                origin.sheet.headings().join(", ")
            )),
        }
    }

    fn record(&self) -> Result<Value> {
        let (mut fields, mut changed) = (Vec::new(), Vec::new());
        for (stat, default) in &self.form.like.fields {
            let is_needed = self.form.needed.contains(&plain(stat.as_str()));
            let absent = || if is_needed { Err(self.missing(*stat)) } else { Ok(default.clone()) };
            fields.push(match self.value(*stat).unwrap_or_else(absent) {
                _ if stat.as_str() == "keywords" && !self.keywords.is_empty() => {
                    (*stat, Value::text(self.keywords.join(", "), 0))
                }
                Ok(value) => (*stat, value),
                Err(fault) => Record::unreadable(stat.as_str(), &fault),
            });
        }
        for finding in &self.findings {
            if self.form.like.get(finding.stat).is_none() && fields.iter().all(|(known, _)| *known != finding.stat) {
                fields.push((finding.stat, finding.value.clone()?));
            }
            if self.row.origin.is_some() && finding.source != Source::Keyword && !self.is_as_typed(&finding.heading) {
                changed.push(Value::text(finding.stat.as_str(), 0));
            }
        }
        for (family, ..) in &self.members {
            let members = self.members.iter().filter(|it| it.0 == *family);
            let members =
                members.map(|(_, name, value)| Value::list(vec![Value::text(name.as_str(), 0), value.clone()]));
            if fields.iter().all(|(known, _)| known != family) {
                fields.push((*family, Value::list(members.collect())));
            }
        }
        fields.extend((!changed.is_empty()).then(|| (Name::new("changed"), Value::list(changed))));
        Ok(Record::value(fields.into_iter().collect()))
    }
}

fn pass_over(name: &str) -> String {
    format!("to pass it over, write: sheet(…, ignore: {name:?})")
}
