//! Collects what `tracing` is told, on any thread, until the JavaScript thread hands it to DSH's logger.
//!
//! Each core has a log of its own, and nothing is global, so a reloaded plugin gets no line of its predecessor's.

use std::fmt::{Debug, Write};
use std::sync::mpsc::{self, Receiver, Sender};

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Dispatch, Event, Level, Metadata, Subscriber};

pub struct Line {
    /// The name of the logger's method.
    pub level: &'static str,
    pub text: String,
}

struct Collector(Sender<Line>);

pub fn new() -> (Dispatch, Receiver<Line>) {
    let (sender, lines) = mpsc::channel();
    (Dispatch::new(Collector(sender)), lines)
}

impl Subscriber for Collector {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && *metadata.level() <= Level::INFO
    }

    fn event(&self, event: &Event) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn Debug| {
            let _ = match field.name() {
                "message" => write!(text, "{value:?}"),
                name => write!(text, " {name}={value:?}"),
            };
        });
        let level = match *event.metadata().level() {
            Level::ERROR => "error",
            Level::WARN => "warn",
            _ => "info",
        };
        let _ = self.0.send(Line { level, text });
    }

    // No span is enabled.
    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[cfg(test)]
mod tests {
    use tracing::dispatcher::with_default;

    #[test]
    fn each_log_gets_its_own_lines_from_any_thread() {
        let ((first, first_lines), (second, second_lines)) = (super::new(), super::new());
        std::thread::spawn(move || with_default(&first, || tracing::warn!(tries = 2, "100% \"full\""))).join().unwrap();
        with_default(&second, || tracing::error!("other"));
        let read = |line: super::Line| format!("{}: {}", line.level, line.text);
        assert_eq!(first_lines.try_iter().map(read).collect::<Vec<_>>(), ["warn: 100% \"full\" tries=2"]);
        assert_eq!(second_lines.try_iter().map(read).collect::<Vec<_>>(), ["error: other"]);
    }
}
