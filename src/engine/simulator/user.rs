//! What people, other plugins and the power supply do.

use super::dsh::{FakeAgent, Place};
use super::{ROOTS, World};
use crate::api::host::{Origin, Queue};
use crate::api::intent::{CancelOptions, Choice, Intent, Mode, PauseOptions, Reasoning, ResumeOptions};
use crate::api::view::{Breakpoint, Limits};
use crate::engine::{Engine, Outcome};

impl World {
    fn any_root(&mut self) -> &'static str {
        ROOTS[self.random.usize(..ROOTS.len())]
    }

    pub fn send_message(&mut self) {
        let root = self.any_root();
        let origin = [Origin::Person, Origin::Prompt, Origin::Other, Origin::Notice][self.random.usize(..4)];
        self.trace(|| format!("message from {origin:?} to {root}"));
        self.load(root);
        self.note_message_coming(root, origin);
        let mail = if origin == Origin::Notice {
            self.notify(root)
        } else {
            let queue = if self.random.bool() { Queue::NextTurn } else { Queue::NextStep };
            let mail = self.send(root, origin, queue);
            self.wake(root, None);
            mail
        };
        self.ledger.sent.push((root.into(), mail));
    }

    pub fn act_as_user(&mut self) {
        let target = if self.random.u8(..4) == 0 {
            self.random.choice(self.agents.keys().cloned().collect::<Vec<_>>()).expect("the roots stay")
        } else {
            self.any_root().into()
        };
        let choice = [None, Some(Choice::Rerun), Some(Choice::Rerun), Some(Choice::Skip)][self.random.usize(..4)];
        let intent = match self.random.u8(..44) {
            0..20 => Intent::Pause(PauseOptions {
                mode: Some([Mode::Safe, Mode::Safe, Mode::Freeze, Mode::Force][self.random.usize(..4)]),
                reason: Some(if self.random.bool() { Reasoning::Wait } else { Reasoning::Stop }),
                resume_at: (self.random.u8(..8) == 0).then_some(self.engine.io.now + 1500),
            }),
            20..32 => Intent::Resume(ResumeOptions {
                choice,
                step: Some(self.random.u8(..5) == 0),
                ..ResumeOptions::default()
            }),
            32..34 => Intent::Cancel(CancelOptions { clear: Some(self.random.u8(..4) == 0) }),
            34..36 => return self.resume_all(),
            36 => return self.press_stop(),
            37..40 => return self.restart(),
            40 => Intent::Limit(Limits { steps: Some(self.random.u64(1..4)), tokens: Some(300), ..Limits::default() }),
            41 => Intent::Limit(Limits {
                breakpoints: vec![Breakpoint { tool: "work".into(), text: String::new() }],
                ..Limits::default()
            }),
            _ => Intent::ClearLimits,
        };
        self.command(&target, &intent);
    }

    fn command(&mut self, target: &str, intent: &Intent) {
        if ROOTS.contains(&target) {
            self.claim(target);
        }
        self.fire_timers();
        let before = self.engine.view(target).cloned();
        let outcome = self.engine.command(target, intent);
        self.trace(|| format!("{intent:?} on {target}: {outcome:?}"));
        if outcome == Outcome::NeedsChoice {
            assert_eq!(self.engine.view(target), before.as_ref(), "a refused resume changed something");
        }
        if matches!(intent, Intent::Resume(options) if options.choice == Some(Choice::Rerun)) {
            self.ledger
                .consented
                .extend(before.iter().flat_map(|view| &view.calls).map(|call| call.call.call_id.clone()));
        }
        self.note_command(target, intent, &outcome);
        self.perform_effects();
    }

    fn resume_all(&mut self) {
        for root in ROOTS {
            self.claim(root);
            let outcome = self.engine.resume_paced(root, false);
            self.trace(|| format!("resume all on {root}: {outcome:?}"));
            self.note_command(root, &Intent::Resume(ResumeOptions::default()), &outcome);
            self.perform_effects();
        }
    }

    fn press_stop(&mut self) {
        let root = self.any_root();
        self.trace(|| format!("Stop on {root}"));
        self.note_stop(root);
        self.abort(root, true);
    }

    /// A crash keeps DSH's inbox and loses writes under way. A shutdown parks, writes, and empties the inbox.
    fn restart(&mut self) {
        let clean = self.random.bool();
        self.trace(|| format!("restart, clean: {clean}"));
        let promised = self.promised_to_survive();
        if clean {
            self.engine.close(true);
            self.perform_effects();
            self.loading.clear();
            (0..6).for_each(|_| self.turn_disk());
        }
        let now = self.engine.io.now;
        self.engine = Engine::new("home".into());
        self.engine.io.now = now;
        (self.writing, self.timers, self.loading) = (Vec::new(), Vec::new(), Vec::new());
        assert!(!clean || self.frozen.is_empty(), "a shutdown left a process suspended");
        (self.signalling, self.frozen) = Default::default();
        self.agents.retain(|_, agent| agent.parent.is_none());
        for agent in self.agents.values_mut() {
            let FakeAgent { inbox, delivered, finished_calls, .. } = std::mem::take(agent);
            *agent = FakeAgent {
                inbox: if clean { Vec::new() } else { inbox },
                delivered,
                finished_calls,
                ..FakeAgent::default()
            };
        }
        self.check_survival(promised);
    }

    /// Resumes whatever is paused, and gives each task a last message.
    pub fn finish_everything(&mut self) {
        let rerun = Intent::Resume(ResumeOptions { choice: Some(Choice::Rerun), ..ResumeOptions::default() });
        for id in self.agents.keys().cloned().collect::<Vec<_>>() {
            self.command(&id, &Intent::ClearLimits);
            self.command(&id, &rerun);
        }
        self.run_out();
        for root in ROOTS {
            self.load(root);
            self.note_message_coming(root, Origin::Person);
            self.send(root, Origin::Person, Queue::NextTurn);
            self.wake(root, None);
        }
        self.run_out();
        assert!(self.agents.values().all(|agent| agent.at == Place::Idle), "a task is stuck");
    }
}
