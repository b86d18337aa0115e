//! Groups like states into a short rule, by growing a decision tree (CART, with Gini impurity).
//!
//! An exact rule gives the right action in every case. A short one is grown by what its mistakes cost (`short.rs`), on
//! the cases that come up most. Each split sorts its cases once for each feature.

use super::cases::{Case, MOST_RUNS, Split};
use super::facts::Feature;
use super::short::Regrets;
use super::wording::any_of;
use crate::answer::Fact;
use crate::diagnostic::Result;
use crate::prob::OrderedMap;
use crate::prob::{Budget, Lookup};
use crate::sorting::{Sorting, distinct};

/// The most groups in a rule that is always right, and in one that is not.
const MOST_GROUPS: usize = 32;
const MOST_SHORT_GROUPS: usize = 8;
/// A short rule is good enough once it loses this share of what the best single action does.
const NEARLY_BEST: f64 = 0.05;
/// With more cases than these, a rough rule is fitted to an even share of them.
const MOST_FITTED: usize = 20_000;

struct Node {
    cases: Vec<Case>,
    action: u32,
    split: Option<Split>,
    /// Empty until it is split.
    children: Vec<usize>,
}

pub(super) struct Tree<'a> {
    nodes: Vec<Node>,
    features: &'a [Feature],
}

/// None unless a small tree is always right. It asks about whole hands only if it must.
pub(super) fn exact<'a>(cases: &[Case], features: &'a [Feature], budget: &mut Budget) -> Result<Option<Tree<'a>>> {
    let even = || cases.iter().map(|case| Case { weight: 1.0, ..*case });
    let share = cases.len().div_ceil(MOST_FITTED);
    let spoken = features.iter().take_while(|feature| !feature.is_a_hand()).count();
    for count in [spoken].into_iter().chain((spoken < features.len()).then_some(features.len())) {
        let grown = |cases: Vec<Case>, budget: &mut Budget| Tree::grown(cases, &features[..count], None, budget);
        // If no small tree fits a share of the cases, none is likely to fit them all.
        let mut tree = grown(even().step_by(share).collect(), budget)?;
        if share > 1 && tree.is_always_right(0) {
            tree = grown(even().collect(), budget)?;
        }
        if tree.is_always_right(0) {
            return Ok(Some(tree));
        }
    }
    Ok(None)
}

/// A rule of few groups that loses little. `loss` is what an action loses in a state.
pub(super) fn short<'a>(
    cases: &[Case],
    features: &'a [Feature],
    loss: &dyn Fn(u32, u32) -> f64,
    budget: &mut Budget,
) -> Result<Tree<'a>> {
    let fitted = commonest(cases);
    let regrets = Regrets::new(&fitted, loss, budget)?;
    let mut tree = Tree::grown(fitted, features, Some(&regrets), budget)?;
    tree.refill(0, cases.to_vec());
    Ok(tree)
}

/// At most [`MOST_FITTED`] cases that stand for all, by systematic sampling in proportion to their weights.
fn commonest(cases: &[Case]) -> Vec<Case> {
    if cases.len() <= MOST_FITTED {
        return cases.to_vec();
    }
    let (step, mut carried) = (cases.iter().map(|case| case.weight).sum::<f64>() / MOST_FITTED as f64, 0.0);
    let due = cases.iter().filter_map(|case| {
        carried += case.weight;
        (carried >= step).then(|| Case { weight: std::mem::take(&mut carried), ..*case })
    });
    due.collect()
}

impl<'a> Tree<'a> {
    /// Makes the best split next, for as long as the groups are few. With `regrets` it is a short rule.
    fn grown(
        cases: Vec<Case>,
        features: &'a [Feature],
        regrets: Option<&Regrets>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let mut node = |cases: Vec<Case>| -> Result<Node> {
            let (action, split) = match regrets {
                Some(regrets) => (regrets.least(&cases).0, regrets.best_split(&cases, features, budget)?),
                None => (commonest_action(&cases), best_split(&cases, features, budget)?),
            };
            Ok(Node { cases, action, split, children: Vec::new() })
        };
        let stake = regrets.map(|regrets| regrets.least(&cases).1);
        let (most, mut lost) = (if stake.is_some() { MOST_SHORT_GROUPS } else { MOST_GROUPS }, stake.unwrap_or(0.0));
        let (mut tree, mut groups) = (Self { nodes: vec![node(cases)?], features }, 1);
        while stake.is_none_or(|stake| lost > NEARLY_BEST * stake) {
            let open = tree.nodes.iter().enumerate().filter(|(_, node)| node.children.is_empty());
            let splits = open.filter_map(|(place, node)| Some((place, node.split.as_ref()?)));
            let fitting = splits.filter(|(_, split)| groups + split.starts.len() <= most);
            let Some((place, split)) = fitting.max_by(|a, b| a.1.gain.total_cmp(&b.1.gain)) else { break };
            (groups, lost) = (groups + split.starts.len(), lost - split.gain);
            for cases in tree.parted(place, &tree.nodes[place].cases) {
                let child = tree.nodes.len();
                tree.nodes.push(node(cases)?);
                tree.nodes[place].children.push(child);
            }
        }
        Ok(tree)
    }

    /// How many groups it has.
    pub fn size(&self) -> usize {
        self.nodes.iter().filter(|node| node.children.is_empty()).count()
    }

    /// What it says to do in any state, whether or not that came up.
    pub fn action_in(&self, state: u32) -> u32 {
        let mut node = &self.nodes[0];
        while let Some(Split { feature, starts, .. }) = node.split.as_ref().filter(|_| !node.children.is_empty()) {
            let place = self.features[*feature].places[state as usize];
            node = &self.nodes[node.children[starts.partition_point(|start| *start <= place)]];
        }
        node.action
    }

    /// Lines, each with its depth.
    pub fn lines(&self, words: &[String]) -> Vec<(usize, String)> {
        let (mut lines, root) = (Vec::new(), &self.nodes[0]);
        match root.children[..] {
            [] if root.cases.len() == 1 => lines.push((0, format!("Take {}.", words[root.action as usize]))),
            [] => lines.push((0, format!("Always: {}.", words[root.action as usize]))),
            _ => self.write(0, 0, words, &mut lines),
        }
        lines
    }

    fn parted(&self, node: usize, cases: &[Case]) -> Vec<Vec<Case>> {
        let Some(Split { feature, starts, .. }) = &self.nodes[node].split else { return Vec::new() };
        let (places, mut parts) = (&self.features[*feature].places, vec![Vec::new(); starts.len() + 1]);
        cases
            .iter()
            .for_each(|case| parts[starts.partition_point(|start| *start <= places[case.state as usize])].push(*case));
        parts
    }

    fn refill(&mut self, node: usize, cases: Vec<Case>) {
        let parts = self.parted(node, &cases);
        self.nodes[node].children.clone().into_iter().zip(parts).for_each(|(child, part)| self.refill(child, part));
        self.nodes[node].cases = cases;
    }

    fn action(&self, node: usize) -> u32 {
        self.nodes[node].action
    }

    fn is_always_right(&self, node: usize) -> bool {
        let Node { cases, children, action, .. } = &self.nodes[node];
        if children.is_empty() {
            return cases.iter().all(|case| case.action == *action);
        }
        children.iter().all(|&child| self.is_always_right(child))
    }

    fn asks(&self, node: usize) -> Option<usize> {
        self.nodes[node].split.as_ref().filter(|_| !self.nodes[node].children.is_empty()).map(|split| split.feature)
    }

    /// The groups into which one feature parts a node, however many splits that took. Like neighbours are one.
    fn groups(&self, node: usize, feature: usize, groups: &mut Vec<Vec<usize>>) {
        let leaf = |node: usize| self.asks(node).is_none().then(|| self.action(node));
        for &child in &self.nodes[node].children {
            match groups.last_mut() {
                _ if self.asks(child) == Some(feature) => self.groups(child, feature, groups),
                Some(last) if leaf(child).is_some() && leaf(last[0]) == leaf(child) => last.push(child),
                _ => groups.push(vec![child]),
            }
        }
    }

    fn write(&self, node: usize, depth: usize, words: &[String], lines: &mut Vec<(usize, String)>) {
        let (Some(feature), mut groups) = (self.asks(node), Vec::new()) else { return };
        self.groups(node, feature, &mut groups);
        let (feature, action) = (&self.features[feature], |group: &[usize]| &words[self.action(group[0]) as usize]);
        let values = |group: &[usize]| described(feature, group.iter().flat_map(|&node| &self.nodes[node].cases));
        if groups.iter().all(|group| self.asks(group[0]).is_none()) {
            let runs: Vec<_> = groups.iter().map(|group| format!("{}: {}", values(group), action(group))).collect();
            if runs.iter().map(String::len).sum::<usize>() <= 80 {
                return lines.push((depth, format!("{} is {}", feature.name, runs.join("; "))));
            }
        }
        for group in &groups {
            let (asked, before) = (format!("{} is {}", feature.name, values(group)), lines.len());
            self.write(group[0], depth + 1, words, lines);
            match &mut lines[before..] {
                [] => lines.push((depth, format!("{asked}: {}", action(group)))),
                [only] => *only = (depth, format!("{asked}, and {}", only.1)),
                _ => lines.insert(before, (depth, format!("{asked}:"))),
            }
        }
    }
}

/// The first of equals.
fn commonest_action(cases: &[Case]) -> u32 {
    let mut weights = OrderedMap::<u32, f64>::default();
    cases.iter().for_each(|case| *weights.entry(case.action).or_default() += case.weight);
    weights.into_iter().max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).map_or(0, |(action, _)| action)
}

/// The values that a feature has in these cases.
fn described<'a>(feature: &Feature, cases: impl Iterator<Item = &'a Case>) -> String {
    let places = distinct(cases.map(|case| feature.places[case.state as usize]));
    let values: Vec<_> = places.into_iter().filter_map(|place| feature.values.get(place as usize)).collect();
    let shown = |value: &crate::model::Value| value.datum().cell(None);
    match values[..] {
        [low, .., high]
            if values.len() > MOST_RUNS
                || (low.to_number().is_some() && !matches!(low, crate::model::Value::Truth(_))) =>
        {
            format!("{} to {}", shown(low), shown(high))
        }
        _ => any_of(values.into_iter().map(shown).collect()),
    }
}

/// None if the cases all agree, or no feature tells them apart. Of equal splits, the earlier feature's is taken.
fn best_split(cases: &[Case], features: &[Feature], budget: &mut Budget) -> Result<Option<Split>> {
    if cases.iter().all(|case| case.action == cases[0].action) {
        return Ok(None);
    }
    let mut all = Lookup::<u32, f64>::default();
    cases.iter().for_each(|case| *all.entry(case.action).or_default() += case.weight);
    let total: f64 = cases.iter().map(|case| case.weight).sum();
    // The sum of the squares of the actions' weights, which over the total is the weight less the impurity.
    let squares: f64 = cases.iter().map(|case| case.weight * all[&case.action]).sum();
    let mut best: Option<Split> = None;
    for (feature, own) in features.iter().enumerate() {
        budget.spend(60 * cases.len() as u64)?;
        let mut sorted: Vec<(u32, &Case)> = cases.iter().map(|case| (own.places[case.state as usize], case)).collect();
        sorted.order_by_key(|(place, _)| *place);
        if sorted[sorted.len() - 1].0 == Fact::ABSENT {
            continue;
        }
        let mut offer = |starts: Vec<u32>, gain: f64| {
            if best.as_ref().is_none_or(|best| gain > best.gain + 1e-9 * total) {
                best = Some(Split { feature, starts, gain });
            }
        };
        // One feature that settles every case beats any other split, and the fewer its runs the better.
        let changes = sorted.windows(2).filter(|pair| pair[0].1.action != pair[1].1.action);
        let starts: Option<Vec<u32>> =
            changes.take(MOST_RUNS).map(|pair| (pair[0].0 != pair[1].0).then_some(pair[1].0)).collect();
        if let Some(starts) = starts.filter(|starts| starts.len() < MOST_RUNS) {
            let gain = total - squares / total + total * 1e-6 / starts.len() as f64;
            offer(starts, gain);
            continue;
        }
        // Only a number has values that can be told as a range.
        if own.values.len() > MOST_RUNS && !own.values[0].is_numeric() {
            continue;
        }
        let (mut left, mut weight, mut sides) = (Lookup::<u32, f64>::default(), 0.0, [0.0, squares]);
        for pair in sorted.windows(2) {
            let case = pair[0].1;
            let passed = left.entry(case.action).or_default();
            sides[0] += case.weight * (2.0 * *passed + case.weight);
            sides[1] -= case.weight * (2.0 * (all[&case.action] - *passed) - case.weight);
            (*passed, weight) = (*passed + case.weight, weight + case.weight);
            if pair[0].0 != pair[1].0 && total - weight > 1e-9 * total {
                offer(vec![pair[1].0], sides[0] / weight + sides[1] / (total - weight) - squares / total);
            }
        }
    }
    Ok(best)
}
