//! The syntax tree. Spellings are already normalised: `×` is `Multiply`, and `win` is the text "win".

use crate::diagnostic::Span;

/// A name as written. Letter case is kept, since only built-ins ignore it.
#[derive(Clone, Debug)]
pub(crate) struct Ident {
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind {
    Print(Expr),
    Define(Definition),
    /// `use "core.odds"`
    UseFile(String),
    /// `use wh40k`
    UseLibrary(Ident),
    Table {
        rows: Binder,
        columns: Option<Binder>,
        cell: Expr,
        options: Options,
    },
    /// `plot x, y`
    Plot(Vec<Expr>, Options),
    /// `plot n in xs: expr`, or `plot a in xs, b in ys: expr`
    Curve {
        axis: Binder,
        series: Option<Binder>,
        point: Expr,
        options: Options,
    },
    For {
        binders: Vec<Binder>,
        body: Vec<Stmt>,
    },
    /// The label is an [`ExprKind::Text`].
    Check {
        label: Option<Expr>,
        claim: Expr,
    },
    Explain(Expr),
    Roll(Expr),
}

impl StmtKind {
    /// Whether it changes what a name means.
    pub fn defines(&self) -> bool {
        matches!(self, Self::Define(_) | Self::UseFile(_) | Self::UseLibrary(_))
    }
}

/// How a table or a plot should look, such as `title: "To hit"`. The names are distinct.
pub(crate) type Options = Vec<(Ident, Expr)>;

/// `name = body`, or `name(params) = body`.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub name: Ident,
    pub params: Option<Vec<Param>>,
    pub body: Expr,
}

/// What a name does with a roll that it receives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Unmarked,
    Roll,
    Fresh,
}

#[derive(Clone, Debug)]
pub(crate) struct Param {
    pub name: Ident,
    pub mode: Mode,
    pub default: Option<Expr>,
}

/// `name in items`
#[derive(Clone, Debug)]
pub(crate) struct Binder {
    pub name: Ident,
    pub items: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Number(Decimal),
    Truth(bool),
    Text(Vec<TextPart>),
    Name(String),
    /// Kept because brackets silence some warnings. The span includes them.
    Parenthesised(Box<Expr>),
    List(Vec<Expr>),
    /// `[item for a in xs, b in ys if filter]`
    Comprehension {
        item: Box<Expr>,
        binders: Vec<Binder>,
        filter: Option<Box<Expr>>,
    },
    /// Field names are distinct. A quoted one is plain text.
    Record(Vec<(Ident, Expr)>),
    /// A record in which a value names some field: `{[kind]: 1}`.
    KeyedRecord(Vec<(Key, Expr)>),
    Range {
        from: Box<Expr>,
        to: Box<Expr>,
        by: Option<Box<Expr>>,
    },
    Dice(Box<Dice>),
    /// `3+`, `skill-`
    Target {
        threshold: Box<Expr>,
        at_least: bool,
    },
    On {
        target: Box<Expr>,
        die: Box<Expr>,
    },
    /// `target reroll faces`. No faces means `reroll fails`.
    Reroll {
        target: Box<Expr>,
        faces: Option<Box<Expr>>,
    },
    /// Both spellings. `commas` is true for `Bucket(10, 3+, 4-)`.
    Bucket {
        count: Box<Expr>,
        stages: Vec<Stage>,
        commas: bool,
    },
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `first < a <= b`, with one link or more.
    Compare {
        first: Box<Expr>,
        links: Vec<(Comparison, Expr)>,
    },
    /// `value ~ figure`, or `value ~ figure within tolerance`.
    About {
        value: Box<Expr>,
        figure: Box<Expr>,
        within: Option<Box<Expr>>,
    },
    Versus {
        a: Box<Expr>,
        b: Box<Expr>,
        ties: Ties,
    },
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Match {
        subject: Box<Expr>,
        arms: Vec<Arm>,
    },
    Block {
        steps: Vec<Step>,
        value: Box<Expr>,
    },
    Lambda {
        params: Vec<Param>,
        body: Box<Expr>,
    },
    Find {
        binder: Box<Binder>,
        condition: Box<Expr>,
    },
    Call {
        callee: Box<Expr>,
        args: Vec<Arg>,
    },
    Index {
        of: Box<Expr>,
        index: Box<Expr>,
    },
    Field {
        of: Box<Expr>,
        field: Ident,
    },
}

/// A number as written: `43.19%` has the digits "4319", two places, and is a percentage.
#[derive(Clone, Debug)]
pub(crate) struct Decimal {
    pub digits: String,
    pub places: u32,
    pub percent: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum TextPart {
    /// With escapes and doubled braces resolved.
    Literal(String),
    Value(Expr, Option<Format>),
}

/// What follows the colon in `{expr:FORMAT}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Format {
    /// `.2`
    Decimals(u32),
    /// `.0%`
    Percent(u32),
    /// `frac`
    Fraction,
    /// `/36`
    OutOf(u64),
    /// `1 in`, or with places `1 in .1`
    OneIn(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Dice {
    pub count: Option<Expr>,
    pub die: Die,
    /// Already known to be in the order re-roll, explode, keep or drop.
    pub suffixes: Vec<Suffix>,
}

#[derive(Clone, Debug)]
pub(crate) enum Die {
    /// `d6`, `d(sides)`, `d(list)`. `d%` is 100 sides.
    Sides(Expr),
    Fudge,
    D66,
    /// `d[face, ...]` or `d[face: weight, ...]`. A comprehension in the brackets is `Sides`.
    Faces(Vec<(Expr, Option<Expr>)>),
}

#[derive(Clone, Debug)]
pub(crate) enum Suffix {
    RerollOnce(Expr),
    RerollAlways(Expr),
    Explode,
    Compound,
    /// No number means 1.
    Keep {
        highest: bool,
        count: Option<Expr>,
    },
    Drop {
        highest: bool,
        count: Option<Expr>,
    },
}

/// In `bucket 10 hit save`, the last stage is the name `save`: only the evaluator knows if it exists.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    /// The word `save` before the test, if it is there.
    pub save: Option<Span>,
    pub test: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Negate,
    Plus,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Or,
    And,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    Of,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ties {
    Draw,
    Reroll,
    Win,
    Lose,
    Split,
}

#[derive(Clone, Debug)]
pub(crate) struct Arm {
    /// None for `else`, which is always the last arm.
    pub pattern: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// `x = ...`, `roll x = ...`, `fresh x = ...`. In a block, `f(x) = ...` binds a lambda.
    Bind {
        name: Ident,
        mode: Mode,
        value: Expr,
    },
    Given(Expr),
}

/// Named arguments come after the others.
#[derive(Clone, Debug)]
pub(crate) struct Arg {
    /// As it is written, which for a path is the whole of it.
    pub name: Option<Ident>,
    /// Empty unless it is named by more than a word: `units[i].models: 3`, `[kind]: 2`.
    pub path: Vec<Key>,
    pub value: Expr,
}

/// One step into a list or a record.
#[derive(Clone, Debug)]
pub(crate) enum Key {
    /// `.models`, or the word that starts a path.
    Field(Ident),
    /// `[i]`
    Value(Expr),
}
