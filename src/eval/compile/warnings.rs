//! What is legal, but seldom what its author meant.

use dashu_int::IBig;

use super::Compiler;
use crate::diagnostic::{Fault, Span};
use crate::eval::code::Node;
use crate::model::{Die, Kind, Pool, Value, values::faces};
use crate::number::{Number, fraction};
use crate::syntax::ast::{self, Arm, BinaryOp, Expr, ExprKind, Ident, Stage};

/// Longer lists of faces, arms or names are not searched for warnings.
const MOST_SEARCHED: usize = 200;

impl Compiler<'_> {
    pub(super) fn warn_of_random_count(
        &mut self,
        bucket: Span,
        count: Span,
        dice: Option<&Value>,
        stage: Option<&Stage>,
    ) {
        let written = self.sources.text(count);
        let mut help =
            format!("write {} for a random number of dice", self.corrected(bucket, count, &format!("({written})")));
        if let Some(Kind::Pool(Pool::Dice { die, count: Value::Int(number) })) = dice.and_then(Value::kind) {
            let plain = stage.map(|stage| &stage.test).filter(|test| matches!(test.kind, ExprKind::Target { .. }));
            let fixed = match plain.filter(|_| !matches!(die.kind(), Some(Kind::Die(Die::Sides(6))))) {
                Some(test) => {
                    let through = count.to(test.span);
                    let stage = self.sources.text(Span { start: count.end, ..through });
                    self.corrected(bucket, through, &format!("{number}{stage} on {die}"))
                }
                None => self.corrected(bucket, count, &number.to_string()),
            };
            help += &format!(",\nor {fixed} for exactly {number}");
        }
        let message = format!("this bucket holds a random number of dice: as many as {written} shows");
        self.warnings.push(Fault::new(message).at(count).help(help));
    }

    /// `bonus =` with nothing after it takes the next line, which was perhaps meant to stand alone.
    pub(super) fn warn_of_unfinished(&mut self, name: &Ident, value: Span) {
        let text = self.sources.get(name.span.source).text();
        let (Some(before), Some(gap)) =
            (text.get(..name.span.start as usize), text.get(name.span.end as usize..value.start as usize))
        else {
            return;
        };
        let Some((line, margin)) = gap.rsplit_once(['\n', '\r']) else { return };
        let start = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let indent = start.chars().take_while(|letter| letter.is_whitespace() || *letter == '>').count();
        let is_margin = margin.chars().all(|letter| letter.is_whitespace() || letter == '>');
        if !is_margin || margin.chars().count() > indent || self.sources.text(value).starts_with(['{', '[']) {
            return;
        }
        let equals = name.span.end + line.rfind('=').unwrap_or(0) as u32;
        let warning =
            Fault::new(format!("nothing follows this `=`, so `{}` takes the next line as its value", name.name))
                .at(Span { start: equals, end: equals + 1, ..value })
                .related(value, "taken as its value")
                .help("write its value after the `=`, or indent the next line if that is meant");
        self.warnings.push(warning.fix_for(Span { end: value.start, ..value }, "    ", "if that is its value"));
    }

    pub(super) fn warn_of_covered_arms(&mut self, whole_numbers: bool, arms: &[Arm], patterns: &[Option<Node>]) {
        let mut earlier = Vec::new();
        for (arm, node) in arms.iter().zip(patterns).take(MOST_SEARCHED) {
            let (Some(pattern), Some(wanted)) =
                (arm.pattern.as_ref().filter(|pattern| is_written(pattern)), node.as_ref().and_then(Node::as_constant))
            else {
                continue;
            };
            let so_far = Value::list(earlier.clone());
            let examples = examples(wanted, whole_numbers);
            if !examples.is_empty()
                && examples.iter().all(|outcome| faces::fits(outcome, &so_far, self.cx).unwrap_or(false))
            {
                let warning =
                    Fault::new(format!("this arm is never chosen, since earlier arms cover {wanted}")).at(pattern.span);
                self.warnings.push(warning.help(format!(
                    "the first arm that fits wins: put `{wanted}: …` before the wider ones, or remove it"
                )));
            }
            earlier.push(wanted.clone());
        }
    }

    pub(super) fn warn_of_missing_faces(&mut self, pool: Option<&Value>, written: &Expr, faces: &Node) {
        let (Some(pool), Some(wanted)) = (pool, faces.as_constant().filter(|_| is_written(written))) else { return };
        let die = if let Some(Kind::Pool(Pool::Dice { die, .. })) = pool.kind() { die } else { pool };
        let shown: Vec<Value> = match die.kind() {
            Some(Kind::Die(Die::Sides(sides @ ..=1000))) => (1..=*sides).map(Value::Int).collect(),
            Some(Kind::Die(Die::Faces(faces, _))) if !faces.iter().any(|(face, _)| face.has_dice()) => {
                faces.iter().map(|(face, _)| face.clone()).collect()
            }
            _ => return,
        };
        let listed = if let Value::List(list) = wanted { &list.items[..] } else { std::slice::from_ref(wanted) };
        let missing = listed
            .iter()
            .take(MOST_SEARCHED)
            .find(|wanted| !shown.iter().any(|face| faces::fits(face, wanted, self.cx).unwrap_or(true)));
        if let Some(missing) = missing {
            let help = if std::ptr::eq(die, pool) {
                format!(
                    "its faces run from {} to {}",
                    shown.iter().min().unwrap_or(missing),
                    shown.iter().max().unwrap_or(missing)
                )
            } else {
                format!("each die is re-rolled by itself; for the total, write `reroll(sum({pool}), {wanted})`")
            };
            self.warnings.push(
                Fault::new(format!("a {die} cannot show {missing}, so that is never re-rolled"))
                    .at(written.span)
                    .help(help),
            );
        }
    }
}

/// Whether it is made of literals alone.
fn is_written(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Truth(_) => true,
        ExprKind::Parenthesised(inner) | ExprKind::Unary(_, inner) | ExprKind::Target { threshold: inner, .. } => {
            is_written(inner)
        }
        ExprKind::List(items) => items.iter().all(is_written),
        ExprKind::Record(fields) => fields.iter().all(|(_, field)| is_written(field)),
        ExprKind::Range { from, to, .. } => is_written(from) && is_written(to),
        _ => false,
    }
}

/// The names that some arithmetic is made of.
pub(super) fn terms(expr: &Expr, depth: usize, names: &mut Vec<Span>) {
    use BinaryOp::{Add, Divide, FloorDivide, Multiply, Subtract};
    match &expr.kind {
        _ if depth > 10 => {}
        ExprKind::Name(_) => names.push(expr.span),
        ExprKind::Parenthesised(inner) => terms(inner, depth + 1, names),
        ExprKind::Binary(Add | Subtract | Multiply | Divide | FloorDivide, a, b) => {
            [a, b].into_iter().for_each(|side| terms(side, depth + 1, names));
        }
        ExprKind::Call { callee, args } if matches!(&callee.kind, ExprKind::Name(name) if ["min", "max", "abs"].contains(&&name[..])) =>
        {
            args.iter().take(8).for_each(|arg| terms(&arg.value, depth + 1, names));
        }
        _ => {}
    }
}

/// Whether it is plain from what is written that no outcome lies between two whole numbers.
pub(super) fn gives_whole_numbers(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Number(number) => number.places == 0 && !number.percent,
        ExprKind::Dice(dice) => matches!(&dice.die, ast::Die::Sides(sides) if gives_whole_numbers(sides)),
        ExprKind::Bucket { .. } => true,
        ExprKind::Parenthesised(inner) => gives_whole_numbers(inner),
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply, a, b) => {
            gives_whole_numbers(a) && gives_whole_numbers(b)
        }
        _ => false,
    }
}

/// Outcomes that stand for all that a pattern fits. None where that is not known.
fn examples(pattern: &Value, whole_numbers: bool) -> Vec<Value> {
    match pattern {
        Value::List(list) if list.items.len() <= MOST_SEARCHED => {
            list.items.iter().flat_map(|item| examples(item, whole_numbers)).collect()
        }
        Value::List(_) => Vec::new(),
        Value::Target(target) => {
            let (start, way) = (target.threshold.to_i64(), if target.at_least { 1 } else { -1 });
            let wholes = (0..100).chain([1 << 40]).filter_map(|step| start?.checked_add(way * step));
            let half_on = |n: i64| Number::from(fraction::decimal(IBig::from(n) * 10 + way * 5, 1)).into();
            wholes.flat_map(|n| [Some(Value::Int(n)), (!whole_numbers).then(|| half_on(n))]).flatten().collect()
        }
        other => vec![other.clone()],
    }
}
