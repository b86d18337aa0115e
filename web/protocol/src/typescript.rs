//! Prints every type of the protocol as TypeScript.

use std::collections::BTreeMap;

use oddsmith_protocol::script::Report;
use oddsmith_protocol::{Message, Reply};
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type of our own has a path.
        if T::output_path().is_some() && !self.by_name.contains_key(&T::ident(&self.config)) {
            let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.by_name.insert(T::ident(&self.config), declaration);
            T::visit_dependencies(self);
        }
    }
}

fn main() {
    let mut all = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    all.visit::<Message>();
    all.visit::<Reply>();
    all.visit::<Report>();
    println!("// Generated from `web/protocol` by `web/scripts/protocol.sh`. Do not edit it.");
    all.by_name.values().for_each(|declaration| println!("\n{declaration}"));
}
