//! Turns a panic into an error. One that reached Node would abort it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{message} ({place})")]
pub struct Panic {
    message: String,
    /// The file and the line.
    place: String,
}

thread_local! {
    /// Only the hook learns where a panic happened.
    static LAST_PLACE: Cell<String> = const { Cell::new(String::new()) };
}

pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            LAST_PLACE.set(panic.location().map(|at| format!("{}:{}", at.file(), at.line())).unwrap_or_default());
            print(panic);
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
        Panic { message: text.unwrap_or("panic").into(), place: LAST_PLACE.take() }
    })
}

#[cfg(test)]
mod tests {
    use super::contain;

    #[test]
    fn a_panic_becomes_an_error_with_its_message_file_and_line() {
        let (line, error) = (line!(), contain(|| assert_eq!(1, 2, "index 3 is out")).unwrap_err().to_string());
        assert!(error.contains("index 3 is out") && error.ends_with(&format!("({}:{line})", file!())), "{error}");
        assert_eq!(contain(|| 7), Ok(7));
    }
}
