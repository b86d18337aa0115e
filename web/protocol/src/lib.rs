//! What the workbench and its engine say to each other, as JSON.
//!
//! `web/scripts/protocol.sh` writes these types out as `web/src/engine/protocol.ts`. They are a crate of their own so
//! that doing so needs no build of the library.

pub mod assistance;
pub mod docx;
pub mod draft;
pub mod export;
pub mod files;
pub mod pin;
pub mod places;
pub mod script;
pub mod sheet;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use assistance::{Colouring, Colours, Completions, Cursor, Entry, Explained};
use docx::{DocxCopy, DocxReading, DocxRequest, SavedDocx};
use draft::Reading;
use export::ExportRequest;
use files::{Reads, StoredFile};
use script::ScriptRequest;
use sheet::Tab;

#[derive(Deserialize, TS)]
pub struct Message {
    pub changes: Option<Changes>,
    pub request: Request,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Script(ScriptRequest),
    Draft { name: String, text: String },
    Docx(DocxRequest),
    SaveDocx { request: DocxRequest, copy: DocxCopy },
    Reads { name: String },
    Export(ExportRequest),
    Sheet { name: String },
    Colour(Colouring),
    Complete(Cursor),
    Signature(Cursor),
    Help(Cursor),
    Reference {},
}

/// Each goes with the request of the same name. A script's answers come before it, as reports.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    Script(()),
    Draft(Option<Box<Reading>>),
    Docx(Option<DocxReading>),
    SaveDocx(SavedDocx),
    Reads(Reads),
    Export(Option<String>),
    Sheet(Vec<Tab>),
    Colour(Colours),
    Complete(Option<Completions>),
    Signature(Option<String>),
    Help(Option<Explained>),
    Reference(Vec<Entry>),
}

/// What has changed since the last request.
#[derive(Deserialize, TS)]
pub struct Changes {
    /// Null for a file that is gone.
    pub files: BTreeMap<String, Option<StoredFile>>,
    pub settings: Option<Settings>,
    pub pin: Option<pin::PinChange>,
}

#[derive(Deserialize, TS)]
pub struct Settings {
    pub method: Method,
    pub effort: f64,
    pub seed: u64,
    pub samples: Option<u64>,
    pub digits: Option<u32>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Method {
    Auto,
    Exact,
    Float,
    Sample,
}
