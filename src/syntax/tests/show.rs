//! The tree as compact s-expressions.

use crate::syntax::ast::*;

fn all<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(" ")
}

/// A space and the value, if there is one.
fn maybe(value: Option<&Expr>) -> String {
    value.map(|value| format!(" {}", expr(value))).unwrap_or_default()
}

pub fn statements(statements: &[Stmt]) -> String {
    statements.iter().map(statement).collect::<Vec<_>>().join("; ")
}

fn statement(statement: &Stmt) -> String {
    match &statement.kind {
        StmtKind::Print(value) => expr(value),
        StmtKind::Define(Definition { name, params: None, body }) => format!("{} = {}", name.name, expr(body)),
        StmtKind::Define(Definition { name, params: Some(params), body }) => {
            format!("{}({}) = {}", name.name, all(params, param), expr(body))
        }
        StmtKind::UseFile(file) => format!("use {file:?}"),
        StmtKind::UseLibrary(library) => format!("use {}", library.name),
        StmtKind::Table { rows, columns, cell, .. } => {
            format!("table {}{} {}", binder(rows), columns.as_ref().map(binder).unwrap_or_default(), expr(cell))
        }
        StmtKind::Plot(rolls, _) => format!("plot {}", all(rolls, expr)),
        StmtKind::Curve { axis, point, .. } => format!("curve {} {}", binder(axis), expr(point)),
        StmtKind::For { binders, body } => format!("for {} {{{}}}", all(binders, binder), statements(body)),
        StmtKind::Check { label, claim } => format!("check{} {}", maybe(label.as_ref()), expr(claim)),
        StmtKind::Explain(value) => format!("explain {}", expr(value)),
        StmtKind::Roll(value) => format!("roll {}", expr(value)),
    }
}

fn binder(binder: &Binder) -> String {
    format!("<{} {}>", binder.name.name, expr(&binder.items))
}

fn marked(mode: Mode, name: &Ident) -> String {
    match mode {
        Mode::Unmarked => name.name.clone(),
        _ => format!("{mode:?}:{}", name.name),
    }
}

fn param(param: &Param) -> String {
    marked(param.mode, &param.name) + &maybe(param.default.as_ref()).replacen(' ', "=", 1)
}

pub fn expr(value: &Expr) -> String {
    use ExprKind::*;
    match &value.kind {
        Number(Decimal { digits, places, percent }) => {
            let (whole, fraction) = digits.split_at(digits.len() - *places as usize);
            format!("{whole}{}{fraction}{}", if *places > 0 { "." } else { "" }, if *percent { "%" } else { "" })
        }
        Truth(truth) => truth.to_string(),
        Text(parts) => format!("'{}'", parts.iter().map(text_part).collect::<String>()),
        Name(name) => name.clone(),
        Parenthesised(inner) => expr(inner),
        List(items) => format!("[{}]", all(items, expr)),
        Comprehension { item, binders, filter } => {
            format!("[{} for {}{}]", expr(item), all(binders, binder), maybe(filter.as_deref()))
        }
        Record(fields) => format!("{{{}}}", all(fields, |(name, value)| format!("{}:{}", name.name, expr(value)))),
        Range { from, to, by } => format!("(.. {} {}{})", expr(from), expr(to), maybe(by.as_deref())),
        Dice(written) => dice(written),
        Target { threshold, at_least } => format!("{}{}", expr(threshold), if *at_least { '+' } else { '-' }),
        On { target, die } => format!("(on {} {})", expr(target), expr(die)),
        Reroll { target, faces } => format!("(reroll {}{})", expr(target), maybe(faces.as_deref())),
        Bucket { count, stages, commas } => {
            let stage = |stage: &Stage| format!("{}{}", stage.save.map_or("", |_| "save:"), expr(&stage.test));
            format!("(bucket{} {} {})", if *commas { "," } else { "" }, expr(count), all(stages, stage))
        }
        Unary(op, operand) => format!("({op:?} {})", expr(operand)),
        Binary(op, a, b) => format!("({op:?} {} {})", expr(a), expr(b)),
        Compare { first, links } => {
            format!("({} {})", expr(first), all(links, |(op, next)| format!("{op:?} {}", expr(next))))
        }
        About { value, figure, within } => format!("(~ {} {}{})", expr(value), expr(figure), maybe(within.as_deref())),
        Versus { a, b, ties } => format!("(vs {} {} {ties:?})", expr(a), expr(b)),
        If { condition, then, otherwise } => format!("(if {} {} {})", expr(condition), expr(then), expr(otherwise)),
        Match { subject, arms } => {
            let arm = |arm: &Arm| format!("{}:{}", arm.pattern.as_ref().map_or("else".into(), expr), expr(&arm.value));
            format!("(match {} {})", expr(subject), all(arms, arm))
        }
        Block { steps, value } => format!("{{{}{}}}", steps.iter().map(step).collect::<String>(), expr(value)),
        Lambda { params, body } => format!("(fn ({}) {})", all(params, param), expr(body)),
        Find { binder: bound, condition } => format!("(find {} {})", binder(bound), expr(condition)),
        Call { callee, args } => {
            let label = |arg: &Arg| arg.name.as_ref().map(|name| format!("{}:", name.name)).unwrap_or_default();
            format!("{}({})", expr(callee), all(args, |arg| label(arg) + &expr(&arg.value)))
        }
        KeyedRecord(fields) => {
            let key = |key: &Key| match key {
                Key::Field(name) => name.name.clone(),
                Key::Value(value) => format!("[{}]", expr(value)),
            };
            format!("{{{}}}", all(fields, |(name, value)| format!("{}:{}", key(name), expr(value))))
        }
        Index { of, index } => format!("{}[{}]", expr(of), expr(index)),
        Field { of, field } => format!("{}.{}", expr(of), field.name),
    }
}

fn text_part(part: &TextPart) -> String {
    match part {
        TextPart::Literal(text) => text.clone(),
        TextPart::Value(value, None) => format!("<{}>", expr(value)),
        TextPart::Value(value, Some(format)) => format!("<{} {format:?}>", expr(value)),
    }
}

fn step(step: &Step) -> String {
    match step {
        Step::Bind { name, mode, value } => format!("{} = {}; ", marked(*mode, name), expr(value)),
        Step::Given(condition) => format!("given {}; ", expr(condition)),
    }
}

fn dice(Dice { count, die, suffixes }: &Dice) -> String {
    let die = match die {
        Die::Sides(sides) => expr(sides),
        Die::Fudge => "F".into(),
        Die::D66 => "tens-and-units".into(),
        Die::Faces(faces) => {
            let face =
                |(face, weight): &(Expr, Option<Expr>)| expr(face) + &maybe(weight.as_ref()).replacen(' ', ":", 1);
            format!("<{}>", all(faces, face))
        }
    };
    let end = |highest: bool| if highest { 'h' } else { 'l' };
    let suffix = |suffix: &Suffix| match suffix {
        Suffix::RerollOnce(face) => format!(" ro {}", expr(face)),
        Suffix::RerollAlways(face) => format!(" rr {}", expr(face)),
        Suffix::Explode => " !".into(),
        Suffix::Compound => " !!".into(),
        Suffix::Keep { highest, count } => format!(" k{}{}", end(*highest), maybe(count.as_ref())),
        Suffix::Drop { highest, count } => format!(" d{}{}", end(*highest), maybe(count.as_ref())),
    };
    let count = count.as_ref().map(|count| expr(count) + " ").unwrap_or_default();
    format!("({count}d {die}{})", suffixes.iter().map(suffix).collect::<String>())
}
