//! A session with every subagent below it, and the questions that need the whole tree.

use std::ops::{Index, IndexMut, Range};

use indexmap::IndexMap;

use super::agent::{Agent, Sleep};
use super::call::Call;
use super::hold::Hold;
use super::pause::Pause;
use crate::api::SessionId;

pub const ROOT: usize = 0;

/// The session first, and every parent before its children.
pub struct Tree(IndexMap<SessionId, Agent>);

impl Index<usize> for Tree {
    type Output = Agent;

    fn index(&self, index: usize) -> &Agent {
        &self.0[index]
    }
}

impl IndexMut<usize> for Tree {
    fn index_mut(&mut self, index: usize) -> &mut Agent {
        &mut self.0[index]
    }
}

/// Its shape.
impl Tree {
    pub fn new(root: &str) -> Self {
        Self(IndexMap::from([(root.into(), Agent::default())]))
    }

    /// Returns its index. An unknown parent has gone, so the agent hangs below the session.
    pub fn add(&mut self, id: &str, parent: &str) -> usize {
        let parent = if self.0.contains_key(parent) { parent } else { self.id(ROOT) }.to_owned();
        let entry = self.0.entry(id.into());
        let index = entry.index();
        entry.or_insert_with(|| Agent::below(Some(parent)));
        index
    }

    /// Its children move up to its parent.
    pub fn remove(&mut self, index: usize) {
        let (id, gone) = self.0.shift_remove_index(index).expect("indices come from this tree");
        for child in self.children_mut(&id) {
            (child.parent, child.owner) = (gone.parent.clone(), None);
        }
    }

    pub fn remove_subagents(&mut self) {
        self.0.truncate(1);
    }

    pub fn has_subagents(&self) -> bool {
        self.0.len() > 1
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.0.len()
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.0.get_index_of(id)
    }

    pub fn id(&self, index: usize) -> &SessionId {
        self.0.get_index(index).expect("indices come from this tree").0
    }

    pub fn entry(&mut self, index: usize) -> (&SessionId, &mut Agent) {
        self.0.get_index_mut(index).expect("indices come from this tree")
    }

    pub fn ids(&self) -> impl Iterator<Item = &SessionId> {
        self.0.keys()
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.0.values()
    }

    pub fn agents_mut(&mut self) -> impl Iterator<Item = &mut Agent> {
        self.0.values_mut()
    }

    pub fn calls_mut(&mut self) -> impl Iterator<Item = &mut Call> {
        self.agents_mut().flat_map(|agent| &mut agent.calls)
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.find(self[index].parent.as_ref()?)
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        (index..self.0.len()).filter(move |&child| self[child].parent.as_ref() == Some(self.id(index)))
    }

    pub fn children_mut(&mut self, id: &str) -> impl Iterator<Item = &mut Agent> {
        self.agents_mut().filter(move |child| child.parent.as_deref() == Some(id))
    }

    /// The agent, then its parent, and so on up.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.parent(index))
    }

    /// The agent and all below it, parents first.
    pub fn subtree(&self, top: usize) -> Vec<usize> {
        (top..self.0.len()).filter(|&index| top == ROOT || self.lineage(index).any(|above| above == top)).collect()
    }
}

/// Its holds.
impl Tree {
    /// The part of a subtree that resumes with its top: all but subagents that are paused on their own.
    pub fn resumed_with(&self, top: usize) -> Vec<usize> {
        let paused_alone = |index| self.lineage(index).take_while(|&i| i != top).any(|i| self[i].pause().is_some());
        self.subtree(top).into_iter().filter(|&index| !paused_alone(index)).collect()
    }

    /// The agents whose holds reach this one. None reaches into a program, which has a deadline.
    pub fn reach(&self, index: usize) -> impl Iterator<Item = usize> {
        let above = |&index: &usize| self.parent(index).filter(|_| !self.is_awaited_by_program(index));
        std::iter::successors(Some(index), above)
    }

    fn is_awaited_by_program(&self, index: usize) -> bool {
        let Some(parent) = self.parent(index) else { return false };
        let waits = |call: &Call| self[index].owner.as_ref() == Some(call.id()) || call.waits_for_all_subagents();
        self[parent].calls.iter().any(|call| call.is_program() && call.is_in_flight() && waits(call))
    }

    pub fn pauses_over(&self, index: usize) -> impl Iterator<Item = (usize, &Pause)> {
        self.reach(index).filter_map(|index| Some((index, self[index].pause()?)))
    }

    pub fn is_paused(&self, index: usize) -> bool {
        self.pauses_over(index).next().is_some()
    }

    pub fn gates_closed(&self, index: usize) -> bool {
        self.reach(index).any(|i| self[i].hold.closes_gates() || (i != index && self[i].holds_subagents_for_redirect()))
            || self.is_under_resting_hold(index)
    }

    /// A hold that has stopped waiting for a program must keep what is inside that still too.
    pub fn is_under_resting_hold(&self, index: usize) -> bool {
        self.lineage(index).any(|i| !matches!(self[i].hold, Hold::Open | Hold::Draining(_)))
    }

    pub fn has_hold(&self) -> bool {
        self.agents().any(|agent| agent.hold.closes_gates())
    }
}

/// Its work.
impl Tree {
    pub fn is_active(&self, top: usize) -> bool {
        self[top].is_active() || self.subtree(top).into_iter().any(|index| self[index].is_active())
    }

    /// It works, or a job's notice will make it. A cancelled task's jobs do not count.
    pub fn carries_on(&self) -> bool {
        self.agents().any(|agent| agent.is_active() || agent.awaits_job())
    }

    /// An idle task can be held too while a job runs: its notice would start a turn, and a freeze stops the job.
    pub fn can_be_held(&self, top: usize) -> bool {
        let wakes = |index: usize| self[index].jobs.any_running() || (index != top && self.will_report(index));
        self.is_active(top) || self.subtree(top).into_iter().any(wakes)
    }

    /// A subagent that was stopped still reports, which wakes a parent that has not been cancelled.
    pub fn will_report(&self, index: usize) -> bool {
        self[index].turn.is_stopping() && self.parent(index).is_some_and(|parent| self[parent].sleep == Sleep::Awake)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::hold::Input;
    use super::super::pause::tests::request;
    use super::*;
    use crate::api::intent::Strength;
    use crate::api::service::ToolCall;

    /// The session has the children 1 and 3, and 1 has the child 2.
    fn family() -> Tree {
        let mut tree = Tree::new("0");
        [("1", "0"), ("2", "1"), ("3", "0")].into_iter().for_each(|(id, parent)| _ = tree.add(id, parent));
        tree
    }

    fn pause(tree: &mut Tree, index: usize) {
        tree[index].hold.apply(Input::Ask(request(Strength::SafeWait)));
    }

    fn closed(tree: &Tree) -> Vec<usize> {
        tree.indices().filter(|&index| tree.gates_closed(index)).collect()
    }

    #[test]
    fn a_hold_closes_the_gates_below_it_and_no_others() {
        let mut tree = family();
        pause(&mut tree, 1);
        assert_eq!(closed(&tree), [1, 2]);
    }

    #[test]
    fn a_subagent_that_is_paused_alone_does_not_resume_with_its_parent() {
        let mut tree = family();
        pause(&mut tree, ROOT);
        pause(&mut tree, 1);
        assert_eq!(tree.resumed_with(ROOT), [0, 3]);
    }

    #[test]
    fn no_hold_reaches_into_a_program() {
        let mut tree = family();
        let program = ToolCall { name: "run_code".into(), arguments: "{}".into(), call_id: "program".into() };
        tree[ROOT].calls.push(Call::already_running(Arc::new(program), 0));
        tree[1].owner = Some("program".into());
        pause(&mut tree, ROOT);
        assert_eq!(closed(&tree), [0, 3]);
        let wait = ToolCall { name: "wait_agent".into(), arguments: "{}".into(), call_id: "inner".into() };
        tree[ROOT].calls[0].make_inner_call(&wait);
        assert_eq!(closed(&tree), [0]);
    }

    #[test]
    fn the_children_of_an_agent_that_has_gone_stay_below_the_holds_above_it() {
        let mut tree = family();
        pause(&mut tree, ROOT);
        tree.remove(1);
        assert_eq!(closed(&tree), [0, 1, 2]);
    }
}
