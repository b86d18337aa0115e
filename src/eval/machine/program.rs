//! The code of the sites and functions that a rule has come to, each rewritten when it is first needed, and their states.

use std::rc::Rc;
use std::sync::Arc;

use super::assemble::Assembler;
use super::code::{Check, Code, Term};
use super::memory::Memory;
use super::rests::Rests;
use super::table::Table;
use super::terms::Work;
use super::tuning::Tuning;
use super::word::Word;
use crate::eval::rewrite::{Aim, Expr, Function, Resolver, Sites, Variant, rewritten, running_total};
use crate::model::{Detail, Fingerprint, Name, Value};
use crate::prob::game::State;
use crate::prob::{Lookup, OrderedMap};

/// Paths tend to make the same call soon after one another, and a small table stays in the processor's cache.
const FEW_CALLS: usize = 2048;
const MOST_CALLS: usize = 1 << 19;

pub(super) struct Program {
    /// As [`Aim::keeps_pools`].
    pub keeps_pools: bool,
    pub sites: Sites,
    /// By site, as far as any has been needed.
    pub stations: Vec<Station>,
    pub functions: Functions,
    /// The numbers of those that have been called as values, by their code.
    general: Lookup<Fingerprint, usize>,
    /// The machine's own states, and what they hold, end to end.
    pub places: Vec<Place>,
    pub held: Vec<Word>,
    pub rests: Rests,
    /// The state that a rule's value leads to, by what waits for it.
    pub ends: Table,
    /// The shape, of those values that are records.
    pub records: Lookup<State, usize>,
    /// The last that was put in a fan.
    pub choice: Word,
}

type Functions = OrderedMap<Arc<Variant>, Callee>;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub site: u32,
    pub rest: u32,
    /// Where its words start.
    pub held: u32,
}

/// A site, as the machine knows it.
pub(super) struct Station {
    resolved: Option<Function>,
    pub pieces: Option<Rc<Pieces>>,
    /// By what they hold, and by those pieces.
    pub states: [Table; 2],
    pub code: Option<Rc<Code>>,
    pub tuning: Tuning,
    /// Whether its states are left to the code as written.
    pub is_ordinary: bool,
}

/// All that a site's code reads, where that may be the same for states that hold different values.
pub(super) struct Pieces {
    pub terms: Vec<Term>,
    pub cost: u64,
    /// Only when a strategy is to be told in them.
    pub names: Vec<Name>,
}

pub(super) struct Callee {
    /// The inner None is for one that cannot be rewritten.
    code: Option<Option<Rc<Code>>>,
    /// The place of an argument that is only a running total.
    pub total: Option<usize>,
    /// Where recent calls led.
    pub recent: Table,
    /// How many of those led to no new state, and so had most likely been forgotten too soon.
    repeats: usize,
}

impl Callee {
    pub fn remember(&mut self, call: &[Word], state: State, is_new: bool) {
        let held = self.recent.len();
        if held >= FEW_CALLS && (3 * self.repeats < held || held >= MOST_CALLS) {
            self.recent.clear();
            self.repeats = 0;
        }
        self.repeats += usize::from(!is_new);
        self.recent.insert(call, Word::count(state));
    }
}

impl Station {
    fn unresolved() -> Self {
        let (states, tuning) = ([Table::new(0), Table::new(0)], Tuning::default());
        Self { resolved: None, pieces: None, states, code: None, tuning, is_ordinary: false }
    }
}

fn numbering(functions: &mut Functions) -> impl FnMut(&Arc<Variant>) -> usize {
    move |variant| {
        let entry = functions.entry(variant.clone());
        let number = entry.index();
        entry.or_insert_with(|| Callee {
            total: None,
            code: None,
            recent: Table::new(variant.width() + 1),
            repeats: 0,
        });
        number
    }
}

impl Program {
    pub fn new(keeps_pools: bool) -> Self {
        let (sites, stations, functions, general, places, held, rests, records) = Default::default();
        Self {
            keeps_pools,
            sites,
            stations,
            functions,
            general,
            places,
            held,
            rests,
            ends: Table::new(2),
            records,
            choice: Word::default(),
        }
    }

    /// The number of the function that is at this place on the stack, if the words above it are just its arguments. What
    /// it has captured is put after them.
    pub fn callee_on_stack(&mut self, place: usize, Memory { store, stack, .. }: &mut Memory) -> Option<usize> {
        let Value::Function(function) = store.value(stack[place]) else { return None };
        let (routine, captured) = function.routine().filter(|(own, _)| own.params.len() == stack.len() - place - 1)?;
        for value in captured {
            stack.push(store.word(value)?);
        }
        store.cost += 20;
        let general =
            || numbering(&mut self.functions)(&Arc::new(Variant::general(&function, stack.len() - place - 1)));
        Some(*self.general.entry(routine.id).or_insert_with(general))
    }

    #[inline]
    pub fn function(&mut self, number: usize, work: &mut Work) -> Option<Rc<Code>> {
        if self.functions[number].code.is_none() {
            self.functions[number].code = Some(self.rewrite_function(number, work).map(Rc::new));
        }
        self.functions[number].code.clone()?
    }

    #[cold]
    fn rewrite_function(&mut self, number: usize, work: &mut Work) -> Option<Code> {
        let (variant, callee) = self.functions.get_index_mut(number)?;
        let resolved = Resolver::new(&mut self.sites, work.game, work.guide.cx()).function(variant)?;
        callee.total = running_total(&resolved, variant);
        let function = rewritten(&resolved, Aim { game: work.game, keeps_pools: self.keeps_pools, ..Aim::default() });
        Assembler::new(work.memory, &function.params, &mut numbering(&mut self.functions)).code(&function)
    }

    #[inline]
    pub fn station(&mut self, site: usize, work: &mut Work) -> &mut Station {
        if self.stations.get(site).is_none_or(|station| station.resolved.is_none() && !station.is_ordinary) {
            self.resolve(site, work);
        }
        &mut self.stations[site]
    }

    #[cold]
    fn resolve(&mut self, site: usize, work: &mut Work) {
        self.stations.resize_with(self.stations.len().max(site + 1), Station::unresolved);
        let resolved =
            Resolver::new(&mut self.sites, work.game, work.guide.cx()).site(site).filter(|own| own.params.len() < 200);
        let pieces = resolved.as_ref().and_then(|function| {
            // A strategy must speak of all that a state holds, and the pieces have only its words.
            let is_told = work.guide.cx().detail == Detail::Strategy;
            let mut pieces = key(function).filter(|_| !is_told || self.sites.get(site).is_general())?;
            let (mut told, mut names) = (Vec::new(), Vec::new());
            if is_told {
                pieces.iter().try_for_each(|piece| piece.spell_out(&mut told))?;
                (names, pieces) = told.into_iter().map(|(name, piece)| (Name::new(&name), piece)).unzip();
            }
            let terms =
                Assembler::new(work.memory, &function.params, &mut numbering(&mut self.functions)).terms(&pieces)?;
            Some(Rc::new(Pieces { terms, cost: pieces.iter().map(|piece| 2 * piece.size() as u64).sum(), names }))
        });
        let widths = [self.sites.get(site).width, pieces.as_ref().map_or(0, |pieces| pieces.terms.len())];
        let (states, is_ordinary) = (widths.map(|width| Table::new(width + 1)), resolved.is_none());
        self.stations[site] = Station { resolved, pieces, states, is_ordinary, ..Station::unresolved() };
    }

    /// The code of a site's states, as it is tuned just now.
    #[inline]
    pub fn code(&mut self, site: usize, work: &mut Work) -> Option<Rc<Code>> {
        let station = self.station(site, work);
        if station.code.is_none() && !station.is_ordinary {
            self.rewrite_site(site, work);
        }
        Some(&self.stations[site]).filter(|station| !station.is_ordinary)?.code.clone()
    }

    #[cold]
    fn rewrite_site(&mut self, site: usize, work: &mut Work) {
        let station = &mut self.stations[site];
        let Some(resolved) = &station.resolved else { return };
        let throws_first = self.sites.get(site).throws_first;
        let Tuning { wide, hides_dice, .. } = &station.tuning;
        let aim = Aim {
            game: work.game,
            keeps_pools: self.keeps_pools,
            is_state: true,
            throws_first,
            wide,
            hides_dice: *hides_dice,
        };
        let function = rewritten(resolved, aim);
        work.memory.store.cost += 2000 + 500 * function.body.size() as u64;
        let mut callees = numbering(&mut self.functions);
        let mut assembler = Assembler::new(work.memory, &function.params, &mut callees);
        let mut code = assembler.code(&function);
        if let Some(last) = code.as_mut().and_then(|code| code.checks.last_mut())
            && self.sites.get(site).holds_its_dice()
        {
            *last = Check::Free;
        }
        let watched = station
            .tuning
            .doubtful()
            .map(|value| Some((value.clone(), assembler.terms(std::slice::from_ref(value))?.pop()?)));
        let watched = watched.flatten().collect();
        station.tuning.watch(watched);
        station.code = code.map(Rc::new);
        station.tuning.lifted = assembler.lifted;
        station.is_ordinary = station.code.is_none();
    }
}

/// The pieces by which a site's states are told apart: code that only ever reads `total + r` does not care how that was
/// made up. They are worked out for every step into a state, so only those that join several values are kept, and only
/// if they are few. None where that leaves just what is held.
fn key(function: &Function) -> Option<Vec<Expr>> {
    let (params, mut pieces): (Vec<_>, _) = (function.params.iter().map(|(param, _)| *param).collect(), Vec::new());
    function.body.pieces(&params, &mut pieces);
    let lone: Vec<_> = pieces.iter().filter(|piece| piece.free().len() == 1).collect();
    // One test of a value may be all that is read of it.
    let is_only_test = |piece: &Expr| {
        !piece.parts.is_empty()
            && !piece.carries()
            && lone.iter().filter(|other| other.free() == piece.free()).count() == 1
    };
    let alone: Vec<_> = lone.iter().filter(|piece| !is_only_test(piece)).flat_map(|piece| piece.free()).collect();
    pieces.retain(|piece| piece.free().iter().any(|var| !alone.contains(var)));
    let joined: Vec<_> = pieces.iter().flat_map(Expr::free).collect();
    if pieces.is_empty() || pieces.len() > params.len() + 1 {
        return None;
    }
    let whole = params.iter().filter(|param| alone.contains(param) || !joined.contains(param));
    pieces.extend(whole.map(|param| param.at(function.body.span)));
    Some(pieces)
}
