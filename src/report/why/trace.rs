//! Builds the tree under one object: what it waits for, what is left of it, and what causes its findings.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::checks::Context;
use crate::checks::deletion::{Hold, Pending, words};
use crate::finding::{Finding, Topic};
use crate::kinds::{Builtin, Object};
use crate::model::{CheckId, ObjectRef, brief};
use crate::problems::Evaluation;
use crate::report::style::{BOLD, DIM, of_severity, paint, safe};
use crate::state::Lookup;

/// The tree must fit a terminal whatever the cluster holds. The chain to the root is always drawn first.
const MOST_BRANCHES: usize = 10;
const MOST_OBJECTS: usize = 100;
const MOST_DEPTH: usize = 16;

/// Its text is painted, and safe for a terminal.
#[derive(Default)]
pub struct Branch {
    pub line: String,
    pub notes: Vec<String>,
    pub below: Vec<Branch>,
}

impl Branch {
    fn leaf(line: String) -> Self {
        Self { line, ..Self::default() }
    }
}

pub struct Trace<'e> {
    pub tree: Branch,
    /// Those on the objects of the tree, in its order.
    pub findings: Vec<&'e Finding>,
    pub seen: HashSet<ObjectRef>,
}

/// How an object bears on the one above it, and the object.
type Edge = (&'static str, ObjectRef);

impl<'e> Trace<'e> {
    pub fn of(subject: &ObjectRef, context: &Context<'_>, evaluation: &'e Evaluation) -> Self {
        let all = || evaluation.findings.iter().map(|f| (f, false)).chain(evaluation.muted.iter().map(|f| (f, true)));
        let mut by_object = HashMap::<_, Vec<_>>::default();
        all().for_each(|(finding, is_muted)| by_object.entry(&finding.object).or_default().push((finding, is_muted)));
        let related =
            all().filter_map(|(finding, _)| Some((relation(finding, subject, context)?, finding.object.clone())));
        // A pod has no findings of its own. They are on the workload that it belongs to.
        let owners = context.state.get(subject).into_iter().flat_map(|object| controllers(object, context).skip(1));
        let owner = owners.map(Object::reference).find(|owner| by_object.contains_key(owner));
        let related = owner.map(|owner| ("belongs to", owner)).into_iter().chain(related).collect();
        let trace = Self { tree: Branch::default(), findings: Vec::new(), seen: HashSet::default() };
        let mut walk = Walk { context, by_object, path: Vec::new(), onward: HashMap::default(), trace };
        let tree = walk.branch(("", subject.clone()), related);
        Self { tree, ..walk.trace }
    }
}

/// The object, and then each controller above it.
fn controllers<'s>(object: &'s Object, context: &Context<'s>) -> impl Iterator<Item = &'s Object> + use<'s> {
    let state = context.state;
    std::iter::successors(Some(object), move |child| state.owner(child, child.controller()?).found()).take(MOST_DEPTH)
}

/// How a finding on another object concerns the subject, if it does.
fn relation(finding: &Finding, subject: &ObjectRef, context: &Context<'_>) -> Option<&'static str> {
    let state = context.state;
    let object = state.get(&finding.object).filter(|_| finding.object != *subject)?;

    let scales = |hpa: &Object| {
        hpa.hpa().is_some_and(|spec| {
            (&hpa.namespace, &spec.target_kind, &spec.target_name) == (&subject.namespace, &subject.kind, &subject.name)
        })
    };
    if controllers(object, context).any(|owner| owner.reference() == *subject) {
        Some("owns")
    } else if scales(object) {
        Some("scaled by")
    } else if state.get(subject).is_some_and(|hpa| context.autoscalers(object).any(|it| std::ptr::eq(it, hpa))) {
        Some("scales")
    } else if finding.root.object == *subject {
        Some("affects")
    } else {
        let is_staying = state.get(subject).is_some_and(|namespace| namespace.deletion().is_none());
        (subject.kind.is(Builtin::Namespace) && is_staying && object.namespace == subject.name).then_some("holds")
    }
}

struct Walk<'c, 's, 'e> {
    context: &'c Context<'s>,
    /// Each with whether it is muted.
    by_object: HashMap<&'e ObjectRef, Vec<(&'e Finding, bool)>>,
    path: Vec<ObjectRef>,
    /// What each object waits for, by the chains of the findings drawn so far.
    onward: HashMap<ObjectRef, ObjectRef>,
    trace: Trace<'e>,
}

impl Walk<'_, '_, '_> {
    /// `related` are drawn last, unless the chain has reached them by then.
    fn branch(&mut self, (verb, reference): Edge, related: Vec<Edge>) -> Branch {
        let title = format!("{verb} {}", paint(BOLD, &reference)).trim_start().to_owned();
        if !self.trace.seen.insert(reference.clone()) {
            let remark = if self.path.contains(&reference) { "a cycle" } else { "see above" };
            return Branch::leaf(format!("{title}  {}", paint(DIM, remark)));
        }
        let findings = self.by_object.get(&reference).cloned().unwrap_or_default();
        self.trace.findings.extend(findings.iter().map(|(finding, _)| finding));
        let object = self.context.state.get(&reference);
        let held = object.and_then(|object| self.context.deletion().pending_of(object));
        let tags = findings.iter().filter(|(finding, _)| is_of_deletion(finding)).map(tag);
        let mut branch = Branch {
            line: [title].into_iter().chain(self.status(&reference).map(safe)).chain(tags).join("  "),
            notes: self.notes(object, &findings),
            below: Vec::new(),
        };

        for (finding, _) in findings.iter().filter(|(finding, _)| !is_told_by_its_holds(finding)) {
            let chain = finding.chain.iter().map(|link| &link.object).chain(&finding.advice.through).unique();
            self.onward.extend(chain.cloned().tuple_windows());
        }
        let next = self.onward.remove(&reference).filter(|next| !self.path.contains(next));
        let links = self.links(&reference, held).into_iter().chain(next.map(|next| ("waits for", next))).collect_vec();
        self.path.push(reference);
        self.descend(links, &mut branch);
        branch.below.extend(held.into_iter().flat_map(finalizers).map(|line| Branch::leaf(safe(line))));
        let related = related.into_iter().filter(|(_, other)| !self.trace.seen.contains(other));
        let drawn = self.path.last().and_then(|last| self.context.deletion().teardowns.get(last));
        let counted: HashSet<ObjectRef> = (drawn.iter().flat_map(|teardown| &teardown.children))
            .chain(held.iter().flat_map(|held| &held.waits_for))
            .map(|object| object.reference())
            .collect();
        let related = related.filter(|(_, other)| !counted.contains(other)).collect();
        self.descend(related, &mut branch);
        self.path.pop();
        branch
    }

    fn descend(&mut self, links: Vec<Edge>, branch: &mut Branch) {
        let mut links = links.into_iter().unique_by(|(_, object)| object.clone());
        for _ in 0..MOST_BRANCHES {
            let is_full = self.path.len() >= MOST_DEPTH || self.trace.seen.len() >= MOST_OBJECTS;
            let Some(link) = (!is_full).then(|| links.next()).flatten() else { break };
            branch.below.push(self.branch(link, Vec::new()));
        }
        match links.count() {
            0 => {}
            more => branch.below.push(Branch::leaf(paint(DIM, format!("and {more} more")))),
        }
    }

    fn links(&self, reference: &ObjectRef, held: Option<&Pending<'_>>) -> Vec<Edge> {
        let survey = self.context.deletion();
        // What will not go by itself comes first, and then what has been stuck longest.
        let urgency = |object: &&&Object| {
            let below = survey.pending_of(object);
            let is_kept = object.facts().deletion.known().is_some_and(|facts| !facts.kept.is_empty());
            let is_root = held.is_some_and(|held| held.root == object.reference());
            (Reverse((is_root, is_kept, below.is_some())), below.map(|below| below.since))
        };
        let ordered = |verb, objects: &[&Object]| {
            objects.iter().sorted_by_cached_key(urgency).map(|object| (verb, object.reference())).collect_vec()
        };
        let mut links = Vec::new();
        if let Some(held) = held {
            let verb = match held.hold {
                Hold::Content => "holds",
                Hold::Mounts => "mounted by",
                Hold::Claim => "bound to",
                _ => "waits for",
            };
            links = ordered(verb, &held.waits_for);
            links.extend(held.node().map(|node| (verb, node)));
            if held.hold == Hold::Api {
                let content = survey.pending.iter().filter(|inner| inner.object.namespace == reference.name);
                links.extend(ordered("holds", &content.map(|inner| inner.object).collect_vec()));
            }
        }
        let verb = if held.is_some() { "still has" } else { "left behind" };
        links
            .extend(survey.teardowns.get(reference).into_iter().flat_map(|teardown| ordered(verb, &teardown.children)));
        links
    }

    fn status(&self, reference: &ObjectRef) -> Option<String> {
        let (state, now) = (self.context.state, self.context.now);
        let left = self.context.deletion().teardowns.get(reference).map(|teardown| words::how_many(&teardown.children));
        let object = match state.lookup(&reference.kind, &reference.namespace, &reference.name) {
            _ if *reference == ObjectRef::cluster() => return Some("nodes are down".into()),
            Lookup::Found(object) => object,
            Lookup::Absent => return Some(left.map_or("gone".into(), |left| format!("gone, with {left} left"))),
            Lookup::Unknown => return Some("not read".into()),
        };
        let phase = match object.deletion().map(|deletion| deletion.due) {
            Some(due) if due > now => Some(format!("in its grace period for another {}", brief(due.since(now)))),
            Some(due) => Some(format!("terminating for {}", brief(now.since(due)))),
            None => left.map(|left| format!("exists, but an earlier one of this name left {left}")),
        };
        let down = object.node().filter(|node| node.down).map(|_| "down".to_owned());
        let parts = [phase, down, words::unavailability(object)].into_iter().flatten().chain(words::remarks(object));
        Some(parts.format(", ").to_string()).filter(|status| !status.is_empty())
    }

    fn notes(&self, object: Option<&Object>, findings: &[(&Finding, bool)]) -> Vec<String> {
        let orphans = self.context.deletion().orphans.iter();
        let loss = (orphans.filter(|orphan| object.is_some_and(|object| std::ptr::eq(orphan.object, object))))
            .filter(|orphan| self.path.last() != Some(&orphan.parent))
            .map(|orphan| safe(words::loss(orphan, self.context.state)));
        let complaints = object.into_iter().flat_map(words::complaints).map(|said| paint(DIM, &said.message));
        let others = findings.iter().filter(|(finding, _)| !is_of_deletion(finding)).map(tag);
        loss.chain(complaints).chain(others).collect()
    }
}

/// The tree itself tells the story of these.
fn is_of_deletion(finding: &Finding) -> bool {
    matches!(finding.topic, Topic::Deletion | Topic::Own(CheckId::Orphaned))
}

/// The tree shows all that a deletion waits for, and not only the way to its root.
fn is_told_by_its_holds(finding: &Finding) -> bool {
    is_of_deletion(finding) && (finding.root_topic != Topic::Pods || finding.root.object == ObjectRef::cluster())
}

/// `replicas-short (crash-loop) on haproxy, recent`.
fn tag((finding, is_muted): &(&Finding, bool)) -> String {
    let component = Some(&finding.component).filter(|name| !name.is_empty()).map(|name| format!(" on {name}"));
    let marks = [(finding.recent, ", recent"), (*is_muted, ", muted")].into_iter().filter(|(holds, _)| *holds);
    let marks: String = marks.map(|(_, mark)| mark).collect();
    let style = if marks.is_empty() { of_severity(finding.severity) } else { DIM };
    paint(style, format!("{} ({}){}{marks}", finding.check, finding.reason, component.unwrap_or_default()))
}

fn finalizers(held: &Pending<'_>) -> Vec<String> {
    let in_spec =
        if let Hold::SpecFinalizer(name) = held.hold { Some(format!("spec.finalizers has {name}")) } else { None };
    let mut lines =
        held.deletion.finalizers.iter().map(|held| format!("held by {}", words::finalizer(held))).collect_vec();
    if lines.len() > MOST_BRANCHES {
        let more = lines.drain(MOST_BRANCHES..).count();
        lines.push(format!("and {more} more"));
    }
    in_spec.into_iter().chain(lines).collect()
}
