//! How the plugin stops and starts: with a crash, with DSH's shutdown, or alone while DSH runs on.

use super::World;
use super::dsh::Place;
use super::plugin::Plugin;
use super::processes::Signals;
use crate::api::SessionId;
use crate::api::host::{Abort, Event};

const ROUNDS_TO_WIND_DOWN: usize = 30;
const ROUNDS_TO_END_PROCESSES: usize = 1000;

impl World {
    /// DSH's inbox and log are on disk. What a step had taken from the inbox, and writes under way, are not.
    pub fn crash(&mut self) {
        self.trace(|| "crash".into());
        let paused = self.paused_roots();
        self.note_turns_cut_short();
        self.drop_plugin(&paused);
        self.note_commands_outlive_dsh();
        self.restart_dsh();
    }

    /// The plugin hears of it first. Then DSH closes every session, which empties its inbox.
    pub fn shut_down(&mut self) {
        self.trace(|| "shutdown".into());
        let paused = self.paused_roots();
        self.note_turns_cut_short();
        self.note_shutdown();
        self.close_plugin(true);
        self.roots.clone().iter().for_each(|root| self.dispose(root));
        self.finish_last_work();
        self.end_commands(|_, _| true);
        self.drop_plugin(&paused);
        self.restart_dsh();
    }

    pub fn unload(&mut self) {
        self.trace(|| "unload".into());
        let paused = self.paused_roots();
        self.note_unload();
        let ended = self.close_plugin(false);
        self.wind_down(&ended);
        self.finish_last_work();
        self.drop_plugin(&paused);
        self.release_every_gate();
        if self.random.bool() {
            self.start_plugin();
        }
    }

    /// A task that is held, or has limits, loses its turn as in an unload.
    pub fn fault(&mut self, agent: &str) {
        self.trace(|| format!("a fault in {agent}"));
        self.note_fault(&self.root_of(agent));
        let root = self.root_of(agent);
        self.report_fault(agent);
        if self.view(&root).is_some_and(|view| view.pause.is_some()) {
            self.wind_down(&self.below(&root));
        }
    }

    /// DSH ends the turns of a paused task, which is then parked as after a fault.
    pub fn sign_out(&mut self, root: &str) {
        let agent = &self.agents[root];
        let is_heard = agent.at != Place::Idle && !agent.aborted && self.still_hears(agent.watched_by);
        if !is_heard || self.view(root).is_none_or(|view| view.pause.is_none()) {
            return;
        }
        self.trace(|| format!("a sign-out in {root}"));
        self.note_fault(root);
        self.abort_as(root, true, Abort::SignedOut);
        assert!(self.view(root).is_some_and(|view| view.pause.is_some()), "a sign-out ended a pause");
        self.wind_down(&self.below(root));
    }

    fn wind_down(&mut self, agents: &[SessionId]) {
        for _ in 0..ROUNDS_TO_WIND_DOWN {
            self.turn_signals();
            agents.iter().for_each(|id| self.advance(id));
        }
    }

    fn finish_last_work(&mut self) {
        for round in 0.. {
            assert!(round < ROUNDS_TO_END_PROCESSES, "the plugin never stops");
            self.turn_signals();
            self.finish_writes();
            if !self.is_signalling() && !self.signals.is_sending {
                break;
            }
            self.now += 20;
            self.fire_timers();
        }
        self.check_that_nothing_is_suspended();
    }

    fn drop_plugin(&mut self, paused: &[String]) {
        self.note_plugin_stopped(paused);
        self.abandon_writes();
        (self.plugin, self.signals) = (None, Signals::default());
        self.generation += 1;
        self.timers.clear();
        self.watches.clear();
        self.loading.clear();
    }

    fn restart_dsh(&mut self) {
        self.agents.retain(|_, agent| agent.parent.is_none());
        self.agents.values_mut().for_each(|agent| agent.leave_memory());
        self.excuse_what_died_with_dsh();
        self.now += self.pick(&[500, 500, 500, 20 * 60 * 1000]);
        self.start_plugin();
    }

    /// Reports the agents that are there already, parents first, and then looks at the stored records.
    pub fn start_plugin(&mut self) {
        self.trace(|| "the plugin starts".into());
        self.plugin = Some(Plugin::new(&self.settings));
        self.excuse_what_a_step_took_before_the_plugin();
        self.report_archive();
        let mut live = self.agent_ids();
        live.retain(|id| self.agents[id].loaded && self.agents[id].at != Place::External);
        live.sort_by_key(|id| self.lineage(id).len());
        for id in &live {
            self.report_loaded(id);
            self.report_goal(id);
            if self.agent(id).at != Place::Idle {
                self.tell(id, Event::Running { owner: None });
            }
            let rejoined = self.agent(id).log.last_turn();
            self.tell(id, rejoined);
        }
        live.iter().for_each(|id| self.report_jobs(id));
        for session in self.disk.sessions() {
            self.find_record(&session);
            if !self.agents.contains_key(&session) {
                self.tell(&session, Event::Deleted);
            }
        }
        self.check_survival();
    }
}
