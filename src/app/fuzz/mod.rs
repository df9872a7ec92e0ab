//! Feeds the whole app mangled commands and files. `FUZZ_SCALE=100 cargo test fuzz` is the long mode.

mod commands;
mod files;
mod mangle;

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use fastrand::Rng;

use super::App;
use crate::api::Millis;
use crate::api::host::{Effect, Event, LogTail, Startup};

const NOW: Millis = 1_790_000_010_000;

/// `case` says whether its input was taken. Input that always is, or never, would test half of the code.
fn for_each_seed(count: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let count = count * std::env::var("FUZZ_SCALE").map_or(1, |scale| scale.parse().expect("a number"));
    let mut is_taken = |seed: &u64| {
        let result = panic::catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(*seed))));
        result.unwrap_or_else(|_| panic!("at seed {seed}"))
    };
    let taken = (0..count).filter(|seed| is_taken(seed)).count() as u64;
    println!("{count} inputs, {taken} taken");
    assert!((count / 20..count - count / 20).contains(&taken), "{taken} of {count} inputs were taken");
}

fn app_in(folder: &Path) -> App {
    let startup = Startup { state_dir: Some(folder.display().to_string()), ..Startup::default() };
    let mut app = App::new(startup, NOW);
    app.set_time(NOW);
    app
}

impl App {
    /// Plays the host until nothing is left to do, and returns the answers as JSON text.
    fn serve(&mut self, saves: bool) -> Vec<String> {
        let mut answers = Vec::new();
        let mut due = self.take_effects();
        while let Some(effect) = due.pop() {
            match effect {
                Effect::Resolve { value, .. } => answers.push(value.to_string()),
                Effect::Ask { ticket, .. } => self.take_reply(ticket, &["bash".into()]),
                Effect::Load { agent } => self.event(&agent, Event::Loaded { parent: None, inbox: Vec::new() }),
                Effect::ReadLog { agent, .. } => self.event(&agent, Event::LogRead(LogTail::default())),
                Effect::Save if saves => {
                    while let Some((work, _)) = self.start_save() {
                        self.finish(work.run());
                    }
                }
                Effect::Signal => {
                    while let Some(chore) = self.start_signals() {
                        self.finish(chore.run());
                    }
                }
                _ => {}
            }
            due.extend(self.take_effects());
        }
        answers
    }
}
