//! Brings each command's processes to the wanted state: frozen, running or gone. One order at a time for each.

use std::collections::HashMap;
use std::mem;

use indexmap::IndexMap;

use super::call::Call;
use super::storage::{AwaitedWrite, Progress};
use crate::api::Millis;
use crate::api::view::AwaitedKind;
use crate::engine::io::Io;
use crate::engine::orders::{Order, Signal, Signalled};
use crate::engine::record::{StoredCommand, Wish};

/// How long DSH lets a command clean up after TERM, unless the host says otherwise.
const USUAL_GRACE: Millis = 3000;
/// We end a frozen command just before DSH's timeout would, so that it counts as interrupted.
const EXPIRY_MARGIN: Millis = 100;
/// A command that is not found at first has usually just not been spawned yet.
const QUICK_TRIES: u32 = 6;
const LONGEST_BETWEEN_COUNTS: Millis = 100;

/// Everything is by mark.
#[derive(Default)]
pub struct Signals {
    frost: IndexMap<String, Frost>,
    endings: IndexMap<String, Ending>,
    wishes: HashMap<String, Wish>,
    grace: Option<Millis>,
    orders: Vec<Order>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Frost {
    /// Nothing is stopped before the record names it, or a crash could leave it stopped for ever.
    Recording(AwaitedWrite),
    Freezing {
        tries: u32,
    },
    Frozen,
    /// An earlier host's record says that it may be stopped.
    Inherited,
    NotFound {
        tries: u32,
        retry_at: Millis,
    },
    Refused,
    Thawing,
}

#[derive(Clone, Copy, Debug)]
struct Ending {
    stage: EndingStage,
    began: Millis,
    kill_at: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum EndingStage {
    Due(Signal),
    UnderWay,
    CleaningUp { count_at: Millis },
}

/// What is asked for.
impl Signals {
    pub fn take_up(&mut self, commands: &[StoredCommand]) {
        let earlier = mem::take(&mut self.frost);
        let frost = |mark| earlier.get(mark).copied().filter(|it| *it == Frost::Frozen).unwrap_or(Frost::Inherited);
        self.frost = commands.iter().filter(|it| it.suspended).map(|it| (it.mark.clone(), frost(&it.mark))).collect();
        self.wishes = commands.iter().filter_map(|it| Some((it.mark.clone(), it.wish?))).collect();
    }

    pub fn set_grace(&mut self, grace: Option<Millis>) {
        self.grace = grace.or(self.grace);
    }

    pub fn wish(&mut self, mark: &str, wish: Wish) {
        self.wishes.insert(mark.into(), wish);
    }

    pub fn forget_wishes(&mut self, is_forgotten: impl Fn(&str, Wish) -> bool) {
        self.wishes.retain(|mark, wish| !is_forgotten(mark, *wish));
    }

    /// DSH is about to abort these commands. Ends whatever that leaves of them.
    pub fn end_aborted(&mut self, marks: &[String], io: &mut Io) {
        for mark in marks {
            self.end(mark, Signal::TerminateEscaped, io.now);
            io.doomed.push(mark.clone());
        }
    }

    pub fn end_leftover(&mut self, mark: &str, now: Millis) {
        self.end(mark, Signal::TerminateAll, now);
    }

    fn end(&mut self, mark: &str, first: Signal, now: Millis) {
        let kill_at = now + self.grace.unwrap_or(USUAL_GRACE);
        self.endings.entry(mark.into()).or_insert(Ending { stage: EndingStage::Due(first), began: now, kill_at });
    }

    pub fn search(&mut self, prefix: &str) {
        self.orders.push(Order { signal: Signal::Search, mark: prefix.into() });
    }
}

/// How far that is.
impl Signals {
    pub fn is_empty(&self) -> bool {
        self.frost.is_empty() && self.endings.is_empty()
    }

    pub fn is_ending_any(&self) -> bool {
        !self.endings.is_empty()
    }

    pub fn is_ending(&self, mark: &str) -> bool {
        self.endings.contains_key(mark)
    }

    pub fn ending_marks(&self) -> impl Iterator<Item = &String> {
        self.endings.keys()
    }

    pub fn is_busy(&self) -> bool {
        let is_under_way =
            |frost: &Frost| matches!(frost, Frost::Recording(_) | Frost::Freezing { tries: 0 } | Frost::Thawing);
        self.is_ending_any() || self.frost.values().any(is_under_way)
    }

    pub fn is_frozen(&self, mark: &str) -> bool {
        matches!(self.frost.get(mark), Some(Frost::Frozen | Frost::Inherited))
    }

    /// Those that we may have stopped.
    pub fn suspended_marks(&self) -> impl Iterator<Item = &String> {
        self.frost.keys()
    }

    pub fn wish_for(&self, mark: &str) -> Option<Wish> {
        self.wishes.get(mark).copied()
    }

    pub fn has_frozen(&self, call: &Call) -> bool {
        !call.marks().is_empty() && call.marks().iter().all(|mark| self.is_frozen(mark))
    }

    /// When a frozen call has to be given up.
    pub fn expiry(&self, call: &Call) -> Option<Millis> {
        call.expires_at()
            .filter(|_| call.is_working() && self.has_frozen(call))
            .map(|at| at.saturating_sub(EXPIRY_MARGIN))
    }

    pub fn awaited_as(&self, call: &Call) -> AwaitedKind {
        match call.marks().iter().find_map(|mark| self.frost.get(mark)) {
            None | Some(Frost::Thawing) => AwaitedKind::Call,
            Some(Frost::Recording(_)) => AwaitedKind::Freezing,
            Some(Frost::Freezing { tries } | Frost::NotFound { tries, .. }) if *tries < QUICK_TRIES => {
                AwaitedKind::Freezing
            }
            Some(_) => AwaitedKind::Unfreezable,
        }
    }

    pub fn deadlines(&self) -> impl Iterator<Item = Millis> {
        let retries = self.frost.values().filter_map(|frost| match frost {
            Frost::NotFound { retry_at, .. } => Some(*retry_at),
            _ => None,
        });
        let counts = self.endings.values().filter_map(|ending| match ending.stage {
            EndingStage::CleaningUp { count_at } => Some([count_at, ending.kill_at]),
            _ => None,
        });
        retries.chain(counts.flatten())
    }
}

/// The orders.
impl Signals {
    /// `frozen` should stand still. DSH still waits for the commands that are `watched`, and tells us when they end.
    pub fn plan(&mut self, frozen: &[&String], watched: &[&String], now: Millis) {
        let Self { frost, endings, orders, .. } = self;
        let mut order = |signal, mark: &String| orders.push(Order { signal, mark: mark.clone() });
        for &mark in frozen.iter().filter(|mark| !endings.contains_key(**mark)) {
            let frost = frost.entry(mark.clone()).or_insert(Frost::Recording(AwaitedWrite::NEXT));
            let (signal, tries) = match *frost {
                Frost::Inherited => (Signal::Refreeze, 0),
                Frost::NotFound { tries, retry_at } if retry_at <= now => (Signal::Freeze, tries),
                _ => continue,
            };
            *frost = Frost::Freezing { tries };
            order(signal, mark);
        }
        frost.retain(|mark, frost| match frost {
            _ if frozen.contains(&mark) && !endings.contains_key(mark) => true,
            Frost::Freezing { .. } | Frost::Thawing => true,
            Frost::Recording(_) | Frost::NotFound { .. } | Frost::Refused => false,
            Frost::Frozen | Frost::Inherited => {
                *frost = Frost::Thawing;
                // A command that is to end gets its TERM first, so that it does no more of its work.
                if !endings.contains_key(mark) {
                    order(Signal::Thaw, mark);
                }
                true
            }
        });
        for (mark, ending) in endings {
            let signal = match ending.stage {
                EndingStage::Due(_) if matches!(frost.get(mark), Some(Frost::Freezing { .. })) => continue,
                EndingStage::Due(signal) => signal,
                EndingStage::CleaningUp { .. } if ending.kill_at <= now => Signal::Kill,
                EndingStage::CleaningUp { count_at } if count_at <= now && !watched.contains(&mark) => Signal::Count,
                EndingStage::CleaningUp { .. } | EndingStage::UnderWay => continue,
            };
            ending.stage = EndingStage::UnderWay;
            order(signal, mark);
        }
    }

    /// Call it once the record is up to date with the plan.
    pub fn freeze_recorded(&mut self, disk: Progress) {
        for (mark, frost) in &mut self.frost {
            match *frost {
                Frost::Recording(write) if write.is_done(disk) => {
                    *frost = Frost::Freezing { tries: 0 };
                    self.orders.push(Order { signal: Signal::Freeze, mark: mark.clone() });
                }
                Frost::Recording(write) => *frost = Frost::Recording(write.pinned(disk)),
                _ => {}
            }
        }
    }

    pub fn take_orders(&mut self) -> Vec<Order> {
        mem::take(&mut self.orders)
    }

    pub fn finish(&mut self, mark: &str, result: &Signalled, now: Millis) {
        match result {
            Signalled::Frozen => _ = self.frost.insert(mark.into(), Frost::Frozen),
            Signalled::Refused => _ = self.frost.insert(mark.into(), Frost::Refused),
            Signalled::NotFound => {
                let tries = if let Some(Frost::Freezing { tries }) = self.frost.get(mark) { tries + 1 } else { 1 };
                let retry_at = now + if tries < QUICK_TRIES { 5 << tries } else { 2000 };
                self.frost.insert(mark.into(), Frost::NotFound { tries, retry_at });
            }
            Signalled::Thawed => _ = self.frost.shift_remove(mark),
            Signalled::Terminated => {
                self.frost.shift_remove(mark);
                self.count_after(mark, |_| 0, now);
            }
            Signalled::Alive(0) | Signalled::Killed => _ = self.endings.shift_remove(mark),
            Signalled::Alive(_) => self.count_after(mark, |waited| waited.clamp(5, LONGEST_BETWEEN_COUNTS), now),
            Signalled::Found(_) => {}
        }
    }

    fn count_after(&mut self, mark: &str, wait: fn(Millis) -> Millis, now: Millis) {
        if let Some(ending) = self.endings.get_mut(mark) {
            ending.stage = EndingStage::CleaningUp { count_at: now + wait(now.saturating_sub(ending.began)) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARK: &str = "mark";
    const SAVED: Progress = Progress { wanted: 1, saved: 1 };

    /// One round, with the command wanted frozen or not, and watched by DSH or not.
    fn orders(signals: &mut Signals, is_frozen: bool, is_watched: bool, now: Millis) -> Vec<Signal> {
        let mark = MARK.to_owned();
        signals.plan(&[&mark][..usize::from(is_frozen)], &[&mark][..usize::from(is_watched)], now);
        signals.freeze_recorded(SAVED);
        signals.take_orders().into_iter().map(|order| order.signal).collect()
    }

    fn frozen() -> Signals {
        let mut signals = Signals::default();
        assert_eq!(orders(&mut signals, true, true, 0), [Signal::Freeze]);
        signals.finish(MARK, &Signalled::Frozen, 0);
        signals
    }

    fn inherited() -> Signals {
        let mut signals = Signals::default();
        signals.take_up(&[StoredCommand { mark: MARK.into(), suspended: true, ..StoredCommand::default() }]);
        signals
    }

    #[test]
    fn nothing_is_stopped_before_the_record_names_it() {
        let mut signals = Signals::default();
        signals.plan(&[&MARK.into()], &[], 0);
        signals.freeze_recorded(Progress { wanted: 1, saved: 0 });
        assert!(signals.take_orders().is_empty() && signals.is_busy());
        assert_eq!(signals.suspended_marks().collect::<Vec<_>>(), [MARK]);
    }

    #[test]
    fn a_freeze_that_is_withdrawn_under_way_is_thawed_afterwards() {
        let mut signals = Signals::default();
        orders(&mut signals, true, true, 0);
        assert_eq!(orders(&mut signals, false, true, 0), []);
        signals.finish(MARK, &Signalled::Frozen, 0);
        assert_eq!(orders(&mut signals, false, true, 0), [Signal::Thaw]);
    }

    #[test]
    fn what_an_earlier_host_stopped_stays_stopped_only_while_that_is_wanted() {
        assert_eq!(orders(&mut inherited(), true, false, 0), [Signal::Refreeze]);
        assert_eq!(orders(&mut inherited(), false, false, 0), [Signal::Thaw]);
    }

    #[test]
    fn a_frozen_command_that_is_to_end_is_not_thawed_before_its_term() {
        let mut signals = frozen();
        signals.end_leftover(MARK, 0);
        assert_eq!(orders(&mut signals, true, false, 0), [Signal::TerminateAll]);
    }

    #[test]
    fn a_command_gets_the_hosts_whole_grace_even_after_its_call_has_ended() {
        let mut signals = Signals::default();
        signals.set_grace(Some(8000));
        signals.end_aborted(&[MARK.into()], &mut Io::default());
        assert_eq!(orders(&mut signals, false, true, 0), [Signal::TerminateEscaped]);
        signals.finish(MARK, &Signalled::Terminated, 0);
        assert_eq!(orders(&mut signals, false, true, 10), []);
        assert_eq!(orders(&mut signals, false, false, 7999), [Signal::Count]);
        signals.finish(MARK, &Signalled::Alive(1), 7999);
        assert_eq!(orders(&mut signals, false, false, 8000), [Signal::Kill]);
    }

    #[test]
    fn a_command_that_has_cleaned_up_is_not_waited_for() {
        let mut signals = frozen();
        signals.end_leftover(MARK, 0);
        for result in [Signalled::Terminated, Signalled::Alive(0)] {
            orders(&mut signals, false, false, 0);
            signals.finish(MARK, &result, 0);
        }
        assert!(signals.is_empty());
    }
}
