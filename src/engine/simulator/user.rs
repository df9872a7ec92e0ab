//! What people, other plugins and the power supply do.

use super::World;
use super::dsh::Tool;
use crate::api::SessionId;
use crate::api::host::{Origin, Queue};
use crate::api::intent::{
    Breakpoint, CancelOptions, Choice, Intent, JobAction, JobsRequest, Limits, Mode, PauseOptions, Reasoning,
    ResumeOptions, Strength,
};
use crate::api::outcome::Outcome;

impl World {
    /// What needs no plugin.
    pub fn use_dsh(&mut self) {
        let root = self.any_root();
        match self.random.u8(..24) {
            0..2 => self.start_goal(&root),
            2 => self.pause_goal(&root),
            3 => self.remove_queued_message(&root),
            4 => self.press_stop(&root),
            _ => {
                let origin =
                    self.pick(&[Origin::Person, Origin::Person, Origin::Prompt, Origin::Other, Origin::Notice]);
                self.send_message(&root, origin);
            }
        }
    }

    pub fn use_plugin(&mut self) {
        let target = if self.happens(3) { self.pick(&self.agent_ids()) } else { self.any_root() };
        let intent = match self.random.u8(..68) {
            0..20 => Intent::Pause(PauseOptions {
                mode: Some(self.pick(&[Mode::Safe, Mode::Safe, Mode::Freeze, Mode::Force])),
                reason: Some(self.pick(&[Reasoning::Wait, Reasoning::Stop])),
                resume_at: self.happens(8).then_some(self.now + 1500),
            }),
            20..34 => Intent::Resume(ResumeOptions {
                choice: self.pick(&[None, Some(Choice::Rerun), Some(Choice::Rerun), Some(Choice::Skip)]),
                step: Some(self.happens(5)),
                ..ResumeOptions::default()
            }),
            34..37 => Intent::Cancel(CancelOptions { clear: Some(self.happens(3)) }),
            37..39 => return self.resume_all(),
            39 => return self.crash(),
            40 => return self.shut_down(),
            41 => return self.unload(),
            42 if self.random.bool() => return self.freeze_and_walk_away(),
            43 if self.random.bool() => return self.force_and_rerun_at_once(),
            42 | 43 => return self.close_or_delete_session(),
            44 => Intent::Limit(Limits { steps: Some(self.random.u64(1..4)), tokens: Some(300), ..Limits::default() }),
            45 => Intent::Limit(Limits {
                until: Some(self.now + 800),
                strength: self.pick(&[Strength::SafeWait, Strength::Freeze, Strength::Force]),
                ..Limits::default()
            }),
            46..48 => Intent::Limit(Limits {
                breakpoints: vec![Breakpoint { tool: Tool::Work.name().into(), text: String::new() }],
                ..Limits::default()
            }),
            48..50 => Intent::ClearLimits,
            50 => self.pick(&[Intent::Dismiss, Intent::Status, Intent::Jobs(JobsRequest::List)]),
            51 if self.random.bool() => return self.fault(&target),
            51 if self.random.bool() => return self.sign_out(&self.root_of(&target)),
            51 | 52 => return self.archive_or_restore(),
            53..61 => {
                let calls = self.view(&target).map(|view| view.calls.clone()).unwrap_or_default();
                let choice = self.pick(&[Choice::Skip, Choice::Skip, Choice::Rerun]);
                Intent::Choose(self.random.choice(calls).map(|it| (it.call.call_id, choice)).into_iter().collect())
            }
            _ => {
                let job = self.agents[&target].jobs.last().map(|job| job.info.id.clone());
                let action = self.pick(&[JobAction::Kill, JobAction::Freeze, JobAction::Freeze, JobAction::Thaw]);
                Intent::Jobs(JobsRequest::Act(action, job.filter(|_| self.random.bool())))
            }
        };
        self.command(&target, &intent, false);
    }

    fn command(&mut self, target: &str, intent: &Intent, as_one_of_all: bool) {
        self.fire_timers();
        self.claim(target);
        self.perform_effects();
        let before = self.view(target).cloned();
        let outcome = self.execute(target, intent, as_one_of_all);
        self.trace(|| format!("{intent:?} on {target}: {outcome:?}"));
        if outcome == Outcome::NeedsChoice {
            assert_eq!(self.view(target), before.as_ref(), "a refused resume changed something");
        }
        self.note_command(target, intent, &outcome, before.as_ref());
        self.perform_effects();
    }

    /// Single moves seldom leave a freeze alone for long enough to meet a timeout or a crash.
    fn freeze_and_walk_away(&mut self) {
        let root = self.pause_a_command(Mode::Freeze);
        (0..8).for_each(|_| self.do_background_work());
        self.follow_releases();
        self.check_promises();
        if self.random.bool() {
            self.crash();
        } else {
            self.now += 1000;
            self.below(&root).iter().for_each(|id| self.advance(id));
        }
    }

    /// Single moves are seldom quick enough to resume while a killed command still cleans up.
    fn force_and_rerun_at_once(&mut self) {
        let root = self.pause_a_command(Mode::Force);
        self.now += 200;
        self.fire_timers();
        self.below(&root).iter().for_each(|id| self.advance(id));
        let rerun = ResumeOptions { choice: Some(Choice::Rerun), ..ResumeOptions::default() };
        self.command(&root, &Intent::Resume(rerun), false);
    }

    /// Pauses a task that runs a command, if one does, and returns it.
    fn pause_a_command(&mut self, mode: Mode) -> SessionId {
        let busy = self.processes.values().find(|process| process.is_watched).map(|process| process.root.clone());
        let root = busy.unwrap_or_else(|| self.any_root());
        self.command(&root, &Intent::Pause(PauseOptions { mode: Some(mode), ..PauseOptions::default() }), false);
        root
    }

    fn archive_or_restore(&mut self) {
        let root = self.any_root();
        if !self.archived.remove(&root) {
            self.archived.insert(root.clone());
        }
        self.trace(|| format!("the user archives or restores {root}"));
        self.report_archive();
        self.note_archive_changed(&root);
    }

    fn resume_all(&mut self) {
        for root in self.roots.clone() {
            self.command(&root, &Intent::Resume(ResumeOptions::default()), true);
        }
    }

    fn send_message(&mut self, root: &str, origin: Origin) {
        self.trace(|| format!("message from {origin:?} to {root}"));
        self.load(root);
        self.note_message_coming(root, origin);
        if origin == Origin::Notice {
            return self.notify(root, "");
        }
        let queue = self.pick(&[Queue::NextTurn, Queue::NextStep]);
        self.send(root, origin, queue, "");
        self.wake(root, None);
    }

    fn remove_queued_message(&mut self, root: &str) {
        let agent = &self.agents[root];
        let Some(id) = agent.inbox.last().filter(|_| agent.loaded).map(|mail| mail.id.clone()) else { return };
        self.trace(|| format!("the user removes {id}"));
        self.note_removed(&id);
        self.discard(root, &id);
    }

    fn press_stop(&mut self, root: &str) {
        self.trace(|| format!("Stop on {root}"));
        self.note_stop(root);
        self.abort(root, true);
    }

    fn close_or_delete_session(&mut self) {
        let root = self.any_root();
        if self.agents[&root].loaded {
            self.trace(|| format!("DSH closes {root}"));
            self.note_session_closing(&root);
            self.close_session(&root);
        } else {
            self.trace(|| format!("the user deletes {root}"));
            self.note_session_deleted(&root);
            self.delete_session(&root);
        }
    }

    /// Ends whatever the user has set or paused, and gives each task a last message.
    pub fn finish_everything(&mut self) {
        let rerun = Intent::Resume(ResumeOptions { choice: Some(Choice::Rerun), ..ResumeOptions::default() });
        let thaw = Intent::Jobs(JobsRequest::Act(JobAction::Thaw, None));
        self.roots.clone().iter().for_each(|root| self.load(root));
        for id in self.agent_ids() {
            [&Intent::ClearLimits, &thaw, &rerun].into_iter().for_each(|intent| self.command(&id, intent, false));
        }
        self.run_out();
        for root in self.roots.clone() {
            // DSH leaves the queue standing after each stale round of a goal.
            let rounds = self.agents[&root].inbox.iter().filter(|mail| mail.origin == Origin::GoalRound).count();
            for _ in 0..=rounds {
                self.send_message(&root, Origin::Person);
                self.run_out();
            }
        }
    }
}
