//! Dice notation, targets' re-rolls and buckets.

use dashu_int::UBig;

use super::Compiler;
use crate::diagnostic::{Fault, Result, Span};
use crate::eval::builtins::pools;
use crate::eval::code::{Form, Node};
use crate::eval::{faced, forms};
use crate::model::Value;
use crate::syntax::ast::{Dice, Die, Expr, ExprKind, Stage, Suffix};

impl Compiler<'_> {
    pub(super) fn dice(&mut self, dice: &Dice, span: Span) -> Result<Node> {
        let mut pool = match (&dice.die, &dice.count) {
            (Die::Sides(sides), count) => self.native(&forms::DICE, [count.as_ref(), Some(sides)], span)?,
            (die, None) => self.listed_die(die, span)?,
            (die, Some(count)) => {
                let args = vec![self.expr(count)?, self.listed_die(die, span)?];
                self.folded(Form::Native(&forms::OF, args), span)
            }
        };
        let constant = |value: Value| Node::constant(value, span);
        for suffix in &dice.suffixes {
            let (native, mut args) = match suffix {
                Suffix::RerollOnce(face) | Suffix::RerollAlways(face) => {
                    let faces = self.expr(face)?;
                    self.warn_of_missing_faces(pool.as_constant(), face, &faces);
                    (
                        if matches!(suffix, Suffix::RerollOnce(_)) { &pools::REROLL } else { &pools::WITHOUT },
                        vec![faces],
                    )
                }
                Suffix::Explode => (&pools::EXPLODE, Vec::new()),
                Suffix::Compound => (&pools::COMPOUND, Vec::new()),
                Suffix::Keep { highest, count } | Suffix::Drop { highest, count } => {
                    let native =
                        &pools::KEEP[usize::from(matches!(suffix, Suffix::Drop { .. }))][usize::from(*highest)];
                    (native, count.iter().map(|count| self.expr(count)).collect::<Result<_>>()?)
                }
            };
            args.insert(0, pool);
            args.resize_with(native.takes.len(), || constant(Value::Nothing));
            pool = self.folded(Form::Native(native, args), span);
        }
        Ok(pool)
    }

    fn listed_die(&mut self, die: &Die, span: Span) -> Result<Node> {
        let die = match die {
            Die::Faces(faces) => {
                let mut args = Vec::new();
                for (face, weight) in faces {
                    if matches!(face.kind, ExprKind::Range { .. }) {
                        return Err(Fault::new("a range among other faces could be one face or many")
                            .at(face.span)
                            .help("for many, write: d(join(1..3, [5]))"));
                    }
                    args.push(self.expr(face)?);
                    args.push(
                        weight.as_ref().map_or(Ok(Node::constant(Value::Int(1), span)), |weight| self.expr(weight))?,
                    );
                }
                return Ok(self.folded(Form::Native(&forms::FACES, args), span));
            }
            Die::D66 => faced::d66(span, self.cx)?,
            Die::Fudge | Die::Sides(_) => {
                faced::die_of([-1, 0, 1].map(|face| (Value::Int(face), UBig::ONE)).into(), Some("dF"), span, self.cx)?
            }
        };
        Ok(Node::constant(die, span))
    }

    pub(super) fn target_reroll(&mut self, target: &Expr, faces: Option<&Expr>, span: Span) -> Result<Node> {
        let Some(faces) = faces else { return self.native(&pools::TARGET_REROLL, [Some(target), None], span) };
        let args = vec![self.expr(target)?, self.expr(faces)?];
        if let Some(Value::Target(target)) = args[0].as_constant() {
            self.warn_of_missing_faces(Some(&target.die_with_rerolled_faces(span)), faces, &args[1]);
        }
        Ok(self.folded(Form::Native(&pools::TARGET_REROLL, args), span))
    }

    pub(super) fn bucket(&mut self, count: &Expr, stages: &[Stage], commas: bool, span: Span) -> Result<Node> {
        let mut args = vec![self.expr(count)?];
        if !commas && matches!(count.kind, ExprKind::Dice(_)) {
            self.warn_of_random_count(span, count.span, args[0].as_constant(), stages.first());
        }
        for (index, stage) in stages.iter().enumerate() {
            if !commas {
                self.refuse_filler_word(span, stage, stages.get(index + 1))?;
                self.refuse_two_readings_of_save(span, count, stages, index)?;
            }
            args.extend([self.expr(&stage.test)?, Node::constant(Value::Truth(stage.save.is_some()), span)]);
        }
        Ok(self.folded(Form::Native(&forms::BUCKET, args), span))
    }

    /// The `dice` of `bucket 10 dice 3+`.
    fn refuse_filler_word(&mut self, bucket: Span, stage: &Stage, next: Option<&Stage>) -> Result<()> {
        let (ExprKind::Name(word), None, Some(next)) = (&stage.test.kind, stage.save, next) else { return Ok(()) };
        if !["dice", "with"].contains(&word.to_lowercase().as_str()) || self.exists(word) {
            return Ok(());
        }
        let surplus = Span { end: next.save.unwrap_or(next.test.span).start, ..stage.test.span };
        Err(Fault::new(format!("a bucket takes its number of dice and then its stages, without the word `{word}`"))
            .at(stage.test.span)
            .help(format!("write {}", self.corrected(bucket, surplus, ""))))
    }

    fn refuse_two_readings_of_save(
        &mut self,
        bucket: Span,
        count: &Expr,
        stages: &[Stage],
        index: usize,
    ) -> Result<()> {
        let Stage { save, test } = &stages[index];
        let named = matches!(&test.kind, ExprKind::Name(name) if name == "save");
        let (word, help) = match (*save, named) {
            (None, true) if !self.exists("save") => {
                let help = format!("write, for example, {}", self.corrected(bucket, test.span, "save 4+"));
                return Err(Fault::new("`save` needs the roll that saves after it").at(test.span).help(help));
            }
            (None, true) => {
                let [enemy, own] = ["save save", "(save)"].map(|stage| self.corrected(bucket, test.span, stage));
                (test.span, format!("write {enemy} if it is the enemy's save,\nor {own} if your dice must pass it"))
            }
            (Some(word), false) if self.exists("save") => {
                let next = self.quoted(test.span);
                let stage = |stage: &Stage| self.quoted(stage.save.unwrap_or(stage.test.span).to(stage.test.span));
                let with_commas = |these: String| {
                    let mut parts: Vec<_> = stages.iter().map(stage).collect();
                    parts[index] = these;
                    format!("`bucket({}, {})`", self.quoted(count.span), parts.join(", "))
                };
                let help = format!(
                    "write {} if both are saves,\nor {} if only `{next}` is meant,\nor {} if your dice must pass both",
                    with_commas(format!("save save, save {next}")),
                    with_commas(format!("save {next}")),
                    self.corrected(bucket, word, "(save)"),
                );
                (word, help)
            }
            _ => return Ok(()),
        };
        Err(Fault::new("`save` here could be the word that marks a save, or your own name `save`").at(word).help(help))
    }
}
