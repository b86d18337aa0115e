//! The faces that last passed a test which reads rolled pools, such as `x => x > b[1]`.
//!
//! A block runs again for each further answer about its pools. What a test made of the earlier answers still holds.

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::model::{Accuracy, Context, Fingerprint, Known, Tag, Value};

pub(crate) struct LastTest {
    /// Of the test and the faces, without what is known of the pools.
    id: Fingerprint,
    known: Arc<Known>,
    passed: Value,
    accuracy: Accuracy,
}

impl LastTest {
    /// What `try_each` gives for this test of these faces.
    pub(in crate::model) fn recalled(
        test: &Value,
        faces: &Value,
        cx: &mut Context,
        try_each: impl FnOnce(&mut Context) -> Result<Value>,
    ) -> Result<Value> {
        let Some((id, known)) = identify(test, faces).filter(|_| cx.settings.caches) else { return try_each(cx) };
        if let Some(last) = cx.memos.last_test.as_ref().filter(|last| last.id == id && known.extends(&last.known)) {
            cx.accuracy.include(last.accuracy);
            return Ok(last.passed.clone());
        }
        let (passed, accuracy) = cx.tracing(try_each);
        passed.inspect(|passed| {
            cx.memos.last_test = Some(Self { id, known: known.clone(), passed: passed.clone(), accuracy })
        })
    }
}

/// None unless the test is the user's code, and holds its pools straight and from one throw.
fn identify<'a>(test: &'a Value, faces: &Value) -> Option<(Fingerprint, &'a Arc<Known>)> {
    let Value::Function(test) = test else { return None };
    let (code, captured) = test.script()?;
    let (mut id, mut known) = (code.id().then(faces.id()), None);
    for value in captured {
        id = match value.open_part() {
            Some(part) if Arc::ptr_eq(known.get_or_insert(&part.known), &part.known) => id.then(
                Fingerprint::of(Tag::PartHand, part.outline.size).then(part.outline.faces.id()).then(part.dice.id()),
            ),
            _ if value.meta().contents.unread == 0 && value.meta().layout == 0 => id.then(value.id()),
            _ => return None,
        };
    }
    Some((id, known?))
}
