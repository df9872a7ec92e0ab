//! What `list()` gave last time, so that the next one builds only the tasks that may have changed.
//!
//! `host/listing.ts` keeps the states themselves.

use std::collections::HashMap;

use crate::api::SessionId;
use crate::api::service::{Listed, TaskState};
use crate::text::Lang;

#[derive(Default)]
pub struct Listing {
    /// The place in the last list of each task that is only stored.
    places: HashMap<SessionId, Place>,
    /// How many lists there have been.
    count: u64,
    lang: Option<Lang>,
}

struct Place {
    list: u64,
    index: usize,
}

impl Listing {
    pub fn forget(&mut self, task: &str) {
        self.places.remove(task);
    }

    /// `build` gives a task's states, and says whether they stay as they are until it is forgotten.
    pub fn next<'a, Task: 'a>(
        &mut self,
        lang: Lang,
        tasks: impl Iterator<Item = (&'a SessionId, Task)>,
        build: impl Fn(Task) -> (Vec<TaskState>, bool),
    ) -> Vec<Listed> {
        if self.lang.replace(lang) != Some(lang) {
            self.places.clear();
        }
        self.count += 1;
        let list = |(index, (id, task))| {
            let here = Place { list: self.count, index };
            if let Some(place) = self.places.get_mut::<SessionId>(id).filter(|place| place.list + 1 == here.list) {
                return Listed::AsBefore(std::mem::replace(place, here).index);
            }
            let (states, is_lasting) = build(task);
            if is_lasting {
                self.places.insert(id.clone(), here);
            }
            Listed::Built(states)
        };
        tasks.enumerate().map(list).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where each task was in the list before. Only `live` is not lasting.
    fn reused(listing: &mut Listing, lang: Lang, tasks: &[&str]) -> Vec<Option<usize>> {
        let ids: Vec<SessionId> = tasks.iter().map(|id| id.to_string()).collect();
        let listed = listing.next(lang, ids.iter().map(|id| (id, id != "live")), |is_lasting| (Vec::new(), is_lasting));
        listed.into_iter().map(|it| if let Listed::AsBefore(index) = it { Some(index) } else { None }).collect()
    }

    #[test]
    fn only_what_may_have_changed_is_built_again() {
        let listing = &mut Listing::default();
        assert_eq!(reused(listing, Lang::En, &["live", "a", "b", "c"]), [None; 4]);
        listing.forget("b");
        assert_eq!(reused(listing, Lang::En, &["new", "live", "b", "a"]), [None, None, None, Some(1)]);
        assert_eq!(reused(listing, Lang::En, &["a", "b", "c"]), [Some(3), Some(2), None]);
        assert_eq!(reused(listing, Lang::Zh, &["a", "b", "c"]), [None; 3]);
    }
}
