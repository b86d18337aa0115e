//! The workbench's engine. It takes the requests of `web/protocol`, and answers them through oddsmith's public API.

#![cfg(target_arch = "wasm32")]

mod assistance;
mod design;
mod docx;
mod draft;
mod export;
mod files;
mod host;
mod links;
mod marks;
mod pin;
mod places;
mod reads;
mod script;
mod sheet;
mod shown;
mod wording;
mod world;

use std::cell::RefCell;

use oddsmith_protocol::{Message, Reply, Request};

use world::World;

thread_local! {
    static WORLD: RefCell<World> = RefCell::default();
}

fn reply_to(Message { changes, request }: Message) -> Reply {
    let in_world = |work: &dyn Fn(&mut World) -> Reply| {
        WORLD.with_borrow_mut(|world| {
            changes.into_iter().for_each(|changes| world.change(changes));
            work(world)
        })
    };
    oddsmith::with_room(|| match &request {
        // It may come while other work is paused, and so must leave the world alone.
        Request::Export(request) => Reply::Export(export::write(request)),
        Request::Script(request) => in_world(&|world| {
            script::run(world, request);
            Reply::Script(())
        }),
        Request::Draft { name, text } => in_world(&|world| Reply::Draft(draft::read(world, name, text).map(Box::new))),
        Request::Docx(request) => in_world(&|world| Reply::Docx(docx::read(world, request))),
        Request::SaveDocx { request, copy } => in_world(&|world| Reply::SaveDocx(docx::save(world, request, *copy))),
        Request::Reads { name } => in_world(&|world| Reply::Reads(reads::of(world, name))),
        Request::Sheet { name } => in_world(&|world| Reply::Sheet(sheet::tabs(world, name))),
        Request::Colour(request) => in_world(&|_| Reply::Colour(assistance::colour(request))),
        Request::Complete(cursor) => in_world(&|world| Reply::Complete(assistance::complete(world, cursor))),
        Request::Signature(cursor) => in_world(&|world| Reply::Signature(assistance::signature(world, cursor))),
        Request::Help(cursor) => in_world(&|world| Reply::Help(assistance::help(world, cursor))),
        Request::Reference {} => in_world(&|_| Reply::Reference(assistance::reference())),
    })
}
