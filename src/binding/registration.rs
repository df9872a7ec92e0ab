//! Registers the service and the slash commands with DSH.

use std::rc::Rc;

use napi::bindgen_prelude::{FnArgs, Function, FunctionCallContext, JsObjectValue, Object};
use napi::{Env, JsValue, Result, Unknown};

use super::bridge::{Answer, Bridge, Reviver, parse, stringify};
use crate::api::service::Reply;
use crate::api::to_json;
use crate::app::{App, ServiceCall};
use crate::grammar::Command;
use crate::text::mistakes;

pub fn provide_service(
    env: &Env,
    bridge: &Rc<Bridge>,
    ctx: Object,
    subscribe: Function,
    to_list: Reviver,
) -> Result<()> {
    let mut service = Object::new(env)?;
    let mut add = |name: &str, method: fn(&mut App, &str, &str) -> Answer| {
        service.set_named_property(name, service_method(env, bridge.clone(), name, method)?)
    };
    add("pause", |app, session, options| Answer::Now(to_json(&app.service(ServiceCall::Pause, session, options))))?;
    add("resume", |app, session, options| Answer::Now(to_json(&app.service(ServiceCall::Resume, session, options))))?;
    add("choose", |app, session, choices| Answer::Now(to_json(&app.service(ServiceCall::Choose, session, choices))))?;
    add("cancel", |app, session, options| Answer::Now(to_json(&app.service(ServiceCall::Cancel, session, options))))?;
    add("state", |app, session, _| Answer::Now(to_json(&app.state(session))))?;
    add("whenPaused", |app, session, _| {
        if app.is_closed() {
            Answer::Settled(to_json(&app.state(session)))
        } else {
            Answer::Later(app.when_paused(session))
        }
    })?;
    let to_list = Rc::new(to_list);
    let list = move |app: &mut App, _: &str, _: &str| Answer::Through(to_list.clone(), to_json(&app.list()));
    service.set_named_property("list", service_method(env, bridge.clone(), "list", list)?)?;
    service.set_named_property("subscribe", subscribe)?;

    let provide: Function<FnArgs<(&str, Object)>, Unknown> = ctx.get_named_property("provide")?;
    provide.apply(ctx, ("taskControl", service).into()).map(drop)
}

/// A method that never throws, whatever it is given.
fn service_method<'env>(
    env: &'env Env,
    bridge: Rc<Bridge>,
    name: &str,
    method: impl Fn(&mut App, &str, &str) -> Answer + 'static,
) -> Result<Function<'env, (), Option<napi::sys::napi_value>>> {
    env.create_function_from_closure(name, move |call: FunctionCallContext| {
        let env: &Env = call.env;
        let argument = |index| if index < call.length() { stringify(env, call.get(index)?) } else { Ok("null".into()) };
        let refuse = |error: String| parse(env, to_json(&Reply::refused(error))).map(Some);
        let (session, options) = (argument(0).unwrap_or_else(|_| "null".into()), argument(1));
        let answer = match options {
            Ok(options) => {
                bridge.answer(env, |app| method(app, &session, &options)).or_else(|error| refuse(error.reason.clone()))
            }
            Err(error) => refuse(mistakes::bad_input(bridge.lang(), &error.reason)),
        };
        Ok(answer?.map(|value| value.raw()))
    })
}

pub fn register_command<'env>(
    env: &'env Env,
    bridge: &Rc<Bridge>,
    registry: Object<'env>,
    command: Command,
) -> Result<Unknown<'env>> {
    let mut input = Object::new(env)?;
    input.set_named_property("hint", command.hint())?;
    let mut definition = Object::new(env)?;
    definition.set_named_property("name", command.name())?;
    definition.set_named_property("description", mistakes::description(bridge.lang(), command))?;
    definition.set_named_property("input", input)?;

    let bridge = bridge.clone();
    let handler = env.create_function_from_closure::<(), _, _>("handler", move |call: FunctionCallContext| {
        let invocation: Object = call.get(0)?;
        let session: String = invocation.get_named_property::<Object>("agent")?.get_named_property("id")?;
        let input: String = invocation.get_named_property("rawInput")?;
        let reply = bridge.answer(call.env, |app| Answer::Later(app.command(&session, command, &input)))?;
        Ok(reply.map(|promise| promise.raw()))
    })?;
    definition.set_named_property("handler", handler)?;

    let register: Function<Object, Unknown> = registry.get_named_property("register")?;
    register.apply(registry, definition)
}
