//! Which of a student's functions call which. Types are not known, so some calls are only possible.

use std::collections::{HashMap, HashSet};

use crate::base::syntax::{Grammar, Outline, Routine, Use, What, is_same_name};

/// A source's index, and a routine's within it.
pub type Id = (usize, usize);

/// With more namesakes than this, a call is not followed to the rest.
const MOST_NAMESAKES: usize = 32;

pub struct Call<'a> {
    pub to: Id,
    pub source: usize,
    pub site: &'a Use<'a>,
    pub is_sure: bool,
}

pub struct Calls<'a> {
    sources: &'a [(Grammar, Outline<'a>)],
    named: HashMap<&'a str, Vec<Id>>,
    from: HashMap<Id, Vec<Call<'a>>>,
}

impl<'a> Calls<'a> {
    pub fn new(sources: &'a [(Grammar, Outline<'a>)]) -> Calls<'a> {
        let mut calls = Calls { sources, named: HashMap::new(), from: HashMap::new() };
        for id in calls.all() {
            calls.named.entry(calls.routine(id).name).or_default().push(id);
        }
        for (source, site) in sources
            .iter()
            .enumerate()
            .flat_map(|(index, (_, outline))| outline.uses.iter().map(move |site| (index, site)))
        {
            if let Some(routine) = site.routine {
                let (targets, is_sure) = calls.targets(source, site);
                let is_sure = is_sure && targets.len() == 1;
                calls.from.entry((source, routine)).or_default().extend(targets.into_iter().map(|to| Call {
                    to,
                    source,
                    site,
                    is_sure,
                }));
            }
        }
        calls
    }

    pub fn all(&self) -> Vec<Id> {
        let of_source = |(source, (_, outline)): (usize, &(Grammar, Outline))| {
            (0..outline.routines.len()).map(move |index| (source, index))
        };
        self.sources.iter().enumerate().flat_map(of_source).collect()
    }

    fn routine(&self, (source, index): Id) -> &'a Routine<'a> {
        &self.sources[source].1.routines[index]
    }

    pub fn is_a_class(&self, name: &str) -> bool {
        self.sources.iter().any(|(_, outline)| outline.classes.contains(name))
    }

    /// The student's own routines that a use may stand for, and whether it must be one of them.
    pub fn targets(&self, source: usize, site: &Use) -> (Vec<Id>, bool) {
        let (path, arguments) = match &site.what {
            What::Call { path, arguments } => (path, Some(arguments)),
            What::Reference(path) => (path, None),
            _ => return (Vec::new(), false),
        };
        let (grammar, outline) = &self.sources[source];
        let Some((name, object)) = path.split_last() else { return (Vec::new(), false) };
        let mut found: Vec<Id> = self.named.get(name).into_iter().flatten().copied().take(MOST_NAMESAKES).collect();
        found.retain(|&id| arguments.is_none_or(|count| self.routine(id).arity.contains(count)));
        let around: Vec<usize> = std::iter::successors(site.routine, |&inner| outline.routines[inner].outer).collect();
        let class = around.iter().find_map(|&index| outline.routines[index].class);
        let has_implicit_this = matches!(grammar, Grammar::Java | Grammar::Cpp);
        let class_of = |id: &Id| self.routine(*id).class;
        let mut is_sure = true;
        match object {
            [] => {
                found.retain(|id| has_implicit_this || class_of(id).is_none());
                found
                    .retain(|id| self.routine(*id).outer.is_none_or(|outer| id.0 == source && around.contains(&outer)));
                prefer(&mut found, |id| self.routine(*id).outer.is_some());
                prefer(&mut found, |id| class_of(id) == class);
            }
            ["self" | "this" | "cls" | "Self"] => {
                found.retain(|id| class_of(id).is_some());
                prefer(&mut found, |id| class_of(id) == class);
            }
            [.., owner] if self.is_a_class(owner) => found.retain(|id| class_of(id) == Some(owner)),
            // A function of another of the student's modules.
            [module] if outline.aliases.contains_key(module) => {
                found.retain(|id| id.0 != source && class_of(id).is_none());
                is_sure = false;
            }
            _ if [object[0], object[object.len() - 1]].iter().any(|name| is_a_library(name, *grammar)) => found.clear(),
            _ => {
                found.retain(|id| class_of(id).is_some() && (object != ["super"] || class_of(id) != class));
                is_sure = false;
            }
        }
        prefer(&mut found, |id| id.0 == source || !is_sure);
        prefer(&mut found, |id| Some(self.routine(*id).arity.end()) == arguments);
        (found, is_sure)
    }

    /// The routines of these names, and all that they call or hold.
    pub fn reach(&self, names: &[String], only_surely: bool) -> HashSet<Id> {
        let mut held: HashMap<Id, Vec<Id>> = HashMap::new();
        for id in self.all() {
            self.routine(id).outer.into_iter().for_each(|outer| held.entry((id.0, outer)).or_default().push(id));
        }
        let roots =
            self.all().into_iter().filter(|&id| names.iter().any(|name| is_same_name(name, self.routine(id).name)));
        spread(roots.collect(), |id| {
            let calls = self.from.get(&id).into_iter().flatten().filter(|call| call.is_sure || !only_surely);
            calls.map(|call| call.to).chain(held.get(&id).into_iter().flatten().copied()).collect()
        })
    }

    /// The routines that `main` or the code outside any function names, and those that they name in turn.
    pub fn live(&self) -> HashSet<Id> {
        let mut words: HashMap<Option<Id>, HashSet<&str>> = HashMap::from([(None, HashSet::from(["main"]))]);
        for (source, (_, outline)) in self.sources.iter().enumerate() {
            for site in &outline.uses {
                let word = match &site.what {
                    // Outside a function, a C prototype names one without using it.
                    What::Word(word) if site.routine.is_some() => Some(word),
                    What::Unread(word) => Some(word),
                    What::Call { path, .. } | What::Reference(path) => path.last(),
                    _ => None,
                };
                words.entry(site.routine.map(|index| (source, index))).or_default().extend(word);
            }
        }
        let named = |user| {
            words
                .get(&user)
                .into_iter()
                .flatten()
                .filter_map(|word| self.named.get(word))
                .flatten()
                .copied()
                .collect::<Vec<_>>()
        };
        // The language itself may call a method or an operator.
        let is_implicit = |id: &Id| {
            let Routine { name, class, .. } = self.routine(*id);
            name.starts_with("operator")
                || (class.is_some() && (name.starts_with("__") || self.sources[id.0].0 == Grammar::Cpp))
        };
        spread([named(None), self.all().into_iter().filter(is_implicit).collect()].concat(), |id| named(Some(id)))
    }

    /// A call that closes a circle among these routines.
    pub fn recursion(&self, among: &HashSet<Id>, only_surely: bool) -> Option<&Call<'a>> {
        let (mut open, mut seen) = (HashSet::new(), HashSet::new());
        for root in self.all().into_iter().filter(|id| among.contains(id)) {
            let mut path = Vec::from_iter(seen.insert(root).then_some((root, 0)));
            while let Some((id, next)) = path.pop() {
                let Some(call) = self.from.get(&id).and_then(|calls| calls.get(next)) else {
                    open.remove(&id);
                    continue;
                };
                open.insert(id);
                path.push((id, next + 1));
                if !among.contains(&call.to) || (only_surely && !call.is_sure) {
                    continue;
                } else if open.contains(&call.to) {
                    return Some(call);
                }
                path.extend(seen.insert(call.to).then_some((call.to, 0)));
            }
        }
        None
    }
}

/// Whether a name before a dot is that of a class or a namespace by custom, and so no variable.
pub fn is_a_library(name: &str, grammar: Grammar) -> bool {
    name == "std" || (grammar != Grammar::Python && name.starts_with(char::is_uppercase) && name != name.to_uppercase())
}

/// Keeps those that are better, if any are.
fn prefer(found: &mut Vec<Id>, is_better: impl Fn(&Id) -> bool) {
    if found.iter().any(&is_better) {
        found.retain(is_better);
    }
}

fn spread(mut waiting: Vec<Id>, next: impl Fn(Id) -> Vec<Id>) -> HashSet<Id> {
    let mut reached = HashSet::new();
    while let Some(id) = waiting.pop() {
        if reached.insert(id) {
            waiting.extend(next(id));
        }
    }
    reached
}
