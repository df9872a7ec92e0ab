//! Boards in a scratch folder, with a stand-in for DSH. Starting a card needs a real host, and is tested there.

mod files;
mod input;
mod properties;
mod search;
mod undo;

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::api::BoardUpdate;
use crate::api::service::Activity;
use crate::planning::dsh::{Ask, Dsh};
use crate::planning::{Context, Planner, Result};
use crate::settings::Settings;
use crate::text::Lang;

/// Two workspaces, `a` and `b`, each with a session of that name.
struct World {
    root: PathBuf,
    settings: Settings,
    news: RefCell<Vec<String>>,
    is_busy: Cell<bool>,
    _scratch: TempDir,
}

struct Host<'a> {
    world: &'a World,
    planner: Planner,
}

impl World {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        let mut settings = Settings::default();
        settings.board.enabled = true;
        for name in ["a", "b"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        Self { root, settings, news: RefCell::default(), is_busy: Cell::new(false), _scratch: scratch }
    }

    fn host(&self) -> Host<'_> {
        Host { world: self, planner: Planner::new(&self.root.join("state")) }
    }

    fn file(&self, workspace: &str) -> PathBuf {
        self.host().cx().path_of("boards", self.root.join(workspace).to_str().unwrap()).with_extension("jsonl")
    }
}

impl Dsh for World {
    fn activity(&self, _: &str) -> Result<Activity> {
        Ok(Activity { is_busy: self.is_busy.get(), ..Activity::default() })
    }

    fn command(&self, _: &str, input: &str) -> Result<()> {
        Err(format!("unexpected command {input}"))
    }

    fn ask(&self, ask: &Ask) -> Result<String> {
        let workspace = |name| json!({ "id": format!("id-{name}"), "path": self.root.join(name), "title": name });
        let answer = match ask {
            Ask::Session { session } => json!({ "cwd": self.root.join(session) }),
            Ask::Workspaces => json!([workspace("a"), workspace("b")]),
            other => panic!("{other:?}"),
        };
        Ok(answer.to_string())
    }

    fn announce(&self, topic: &str) {
        self.news.borrow_mut().push(topic.into());
    }
}

impl Host<'_> {
    fn cx(&self) -> Context<'_> {
        Context { planner: &self.planner, dsh: self.world, settings: &self.world.settings, lang: Lang::En, prefix: "/" }
    }

    fn route(&self, session: &str, since: Option<&str>, action: Value) -> Result<BoardUpdate> {
        let request = json!({ "sessionId": session, "since": since, "action": action }).to_string();
        super::route(self.cx(), serde_json::from_str(&request).unwrap()).map(|(_, update)| update)
    }

    /// The reply to a person in a tab of this session.
    fn user_in(&self, session: &str, action: Value) -> Result<String> {
        let request = json!({ "sessionId": session, "action": action }).to_string();
        super::route(self.cx(), serde_json::from_str(&request).unwrap()).map(|(said, _)| said)
    }

    fn user(&self, action: Value) -> Result<String> {
        self.user_in("a", action)
    }

    fn undo(&self) -> Result<String> {
        self.user(json!({ "op": "undo" }))
    }

    fn redo(&self) -> Result<String> {
        self.user(json!({ "op": "redo" }))
    }

    fn get(&self, session: &str) -> BoardUpdate {
        self.route(session, None, json!({ "op": "get" })).unwrap()
    }

    fn tool_in(&self, session: &str, name: &str, arguments: Value) -> Result<String> {
        super::call_tool(self.cx(), session, session, &format!("kanban_{name}"), &arguments.to_string())
    }

    fn tool(&self, name: &str, arguments: Value) -> Result<String> {
        self.tool_in("a", name, arguments)
    }

    fn add(&self, titles: &str) {
        for title in titles.split(' ') {
            self.tool("add_card", json!({ "title": title })).unwrap();
        }
    }

    /// The cards' titles, with `|` between columns, and the trash last.
    fn outline(&self, session: &str) -> String {
        let BoardUpdate { cards, layout, .. } = self.get(session);
        let layout = layout.unwrap();
        let title = |id: &String| cards.iter().find(|card| card.id == *id).unwrap().title.as_str();
        let lists = layout.columns.iter().map(|column| &column.cards).chain([&layout.trash]);
        lists.map(|list| list.iter().map(title).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join("|")
    }
}
