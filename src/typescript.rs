//! Writes the TypeScript twins of the types that cross a boundary, as `generated/types.ts`.

use std::collections::BTreeMap;
use std::fs;

use ts_rs::{Config, TS, TypeVisitor};

use crate::api::{checks, host, intent, service};
use crate::planning::{api as planning, dsh};
use crate::route;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/generated/types.ts");

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // A primitive has no declaration.
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        match self.by_name.insert(T::ident(&self.config), declaration.clone()) {
            Some(earlier) => assert_eq!(earlier, declaration, "two types have one name"),
            None => T::visit_dependencies(self),
        }
    }
}

/// Rewrites a stale file, and fails so that CI notices it.
#[test]
fn the_typescript_types_are_current() {
    let mut all = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    macro_rules! with_all_they_use {
        ($($root:ty),* $(,)?) => { $(all.visit::<$root>();)* };
    }
    with_all_they_use![
        route::admission::Caller,
        crate::session_log::Entry,
        checks::Service,
        checks::Sign,
        host::Effect,
        host::Event,
        host::Gate,
        host::Spawning,
        host::Startup,
        intent::CancelOptions,
        intent::PauseOptions,
        intent::ResumeOptions,
        route::RouteAnswer,
        route::RouteRequest,
        service::Listed,
        dsh::Ask,
        dsh::Completed,
        dsh::DshWorkspace,
        dsh::TaskFolder,
        dsh::SessionFacts,
        dsh::SaidPage,
        planning::Job,
        planning::PlanAnswer,
        planning::PlanRequest,
    ];
    let declarations: Vec<_> = all.by_name.into_values().collect();
    let text = format!("// Written by `cargo test` from the Rust types. Do not edit.\n\n{}", declarations.join("\n"));
    let text = text.replace(" \n", "\n");
    if !fs::read_to_string(PATH).is_ok_and(|current| current == text) {
        fs::write(PATH, text).unwrap();
        panic!("generated/types.ts was stale and is now rewritten. Commit it.");
    }
}
