//! Volleys: hits that models take one at a time.

use smallvec::SmallVec;

use crate::diagnostic::{Fault, Result, Span, nearest};
use crate::model::{Call, Context, Kind, Meta, Native, Pool, Roll, Stage, Tag, Takes, Value};
use crate::prob::sums::damage::Defenders;

/// Hits that all do the same roll of damage.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HitGroup {
    pub hits: Value,
    pub damage: Value,
    pub spill: bool,
}

/// Like models under fire.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rank {
    pub defenders: Defenders,
    /// The roll of whether a hit on them is stopped, unless it is left out.
    pub save: Value,
}

/// Groups of hits against ranks of models. Each hit goes to the first rank that has wounds left.
#[derive(Debug, PartialEq)]
pub(crate) struct Volley {
    pub hit_groups: Vec<HitGroup>,
    pub ranks: SmallVec<[Rank; 1]>,
    /// The wounds that the first model has already taken.
    pub taken: usize,
}

impl Rank {
    /// The roll of how many of these hits its save lets through.
    pub fn unsaved(&self, hits: Value, span: Span) -> Result<Value> {
        let fails = Roll::value(Kind::Passes(vec![Stage { test: self.save.clone(), save: true }]), span);
        Ok(Roll::value(Kind::Total(Pool::of(hits, fails, span)?), span))
    }
}

impl Volley {
    /// The roll of the wounds taken off. The hits may be a list of `{hits, damage, spill}`, or a rule that ends in one.
    pub fn roll(hit_group: HitGroup, ranks: &[Rank], taken: usize, span: Span, cx: &mut Context) -> Result<Value> {
        static VOLLEY: Native = Native::new("volley", &[Takes::Ending, Takes::Any], Volley::of_ending);
        let rank = |Rank { defenders, save }: &Rank| {
            [Value::count(defenders.wounds), Value::count(defenders.capacity), save.clone()]
        };
        cx.budget.spend(250 * ranks.len().saturating_sub(1) as u64)?;
        let first = [hit_group.hits, hit_group.damage, Value::Truth(hit_group.spill), Value::count(taken)];
        let mut args: SmallVec<[Value; 7]> = first.into_iter().chain(ranks.iter().flat_map(rank)).collect();
        VOLLEY.call(&mut args, span, cx)
    }

    fn of_ending(call: Call, cx: &mut Context) -> Result<Value> {
        let [hits, damage, spill, taken, ranks @ ..] = call.args else { unreachable!("`roll` gives all of these") };
        let size = |size: &Value| size.to_i64().unwrap_or(0) as usize;
        let rank = |rank: &[Value]| Rank {
            defenders: Defenders { wounds: size(&rank[0]), capacity: size(&rank[1]) },
            save: rank[2].clone(),
        };
        let hit_group = |hits: &Value, damage: &Value, spill: &Value| {
            let [hits, damage] = [hits, damage].map(|roll| roll.clone().thrown(call.span));
            Ok(HitGroup { hits, damage, spill: spill.truth("`spill`")? })
        };
        let weapon = |weapon: &Value| {
            const FIELDS: [&str; 3] = ["hits", "damage", "spill"];
            let Value::Record(weapon) = weapon else {
                return Err(weapon.unfit("each weapon in a volley", "a record such as {hits: bucket 5 4+, damage: 2}"));
            };
            if let Some(name) = weapon.names().find(|name| !FIELDS.contains(&name.as_str())) {
                let help = nearest(name.as_str(), FIELDS)
                    .map_or("it has hits, damage and spill".into(), |near| format!("did you mean `{near}`?"));
                return Err(Fault::new(format!("a weapon in a volley has no field `{name}`")).help(help));
            }
            hit_group(
                weapon.field("hits")?,
                weapon.field("damage").unwrap_or(damage),
                weapon.field("spill").unwrap_or(spill),
            )
        };
        let hit_groups = match &hits.clone().totalled(cx)? {
            Value::List(weapons) => weapons.items.iter().map(weapon).collect::<Result<_>>()?,
            one @ Value::Record(_) => vec![weapon(one)?],
            hits => vec![hit_group(hits, damage, spill)?],
        };
        let volley = Self { hit_groups, ranks: ranks.chunks(3).map(rank).collect(), taken: size(taken) };
        Ok(Roll::value(Kind::Wounds(Box::new(volley)), call.span))
    }

    /// The wounds of all the ranks.
    pub fn capacity(&self) -> usize {
        self.ranks.iter().fold(0, |sum, rank| sum.saturating_add(rank.defenders.capacity))
    }

    pub(in crate::model) fn meta(&self) -> Meta {
        let start = Meta::of(Tag::Volley, (self.taken, self.ranks.len(), self.hit_groups.len()));
        let start = self.ranks.iter().fold(start, |meta, Rank { defenders, save }| {
            meta.with(&Value::count(defenders.wounds)).with(&Value::count(defenders.capacity)).with(save)
        });
        self.hit_groups.iter().fold(start, |meta, hit_group| {
            meta.with(&hit_group.hits).with(&hit_group.damage).with(&Value::Truth(hit_group.spill))
        })
    }
}
