//! The language server: the same pipeline as `check`, over an editor's unsaved text.

mod actions;
mod diagnostics;
mod features;
mod navigation;
mod positions;
mod session;

use std::io::{self, BufReader, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use gen_lsp_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::format::editing::Class;
use crate::source::Files;
use session::Session;

/// How long typing must pause before the files that are not being edited are checked again.
const PAUSE: Duration = Duration::from_millis(200);

/// Why a request has no answer.
struct Failure(ErrorCode, String);

impl Failure {
    fn refusal(reason: impl Into<String>) -> Self {
        Self(ErrorCode::RequestFailed, reason.into())
    }
}

type Answer = Result<Value, Failure>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DocumentParams {
    text_document: gen_lsp_types::TextDocumentIdentifier,
}

#[derive(Deserialize)]
struct WatchedFiles {
    changes: Vec<gen_lsp_types::TextDocumentIdentifier>,
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(|error| Failure(ErrorCode::InvalidParams, error.to_string()))
}

fn capabilities() -> Value {
    let token_types: Vec<&str> = Class::VARIANTS.iter().map(Into::into).collect();
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "codeActionProvider": {"codeActionKinds": ["quickfix", actions::FIX_ALL]},
        "documentFormattingProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "completionProvider": {"triggerCharacters": [":", "|", ",", ";", "=", "\t"]},
        "hoverProvider": true,
        "semanticTokensProvider": {"legend": {"tokenTypes": token_types, "tokenModifiers": []}, "full": true, "range": true},
        "inlayHintProvider": true,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Waiting,
    Running,
    ShutDown,
}

struct Server<'a> {
    session: Session<'a>,
    stage: Stage,
    /// The editor can be asked to tell of changes on the disk.
    can_watch: bool,
    /// Messages that are yet to be written.
    outbox: Vec<Message>,
}

/// Serves until the editor says `exit` or goes away, and tells whether it had shut the server down first.
pub(crate) fn serve(
    files: &dyn Files,
    input: impl Read + Send + 'static,
    output: &mut impl Write,
) -> io::Result<bool> {
    let (inbox, mut server) = (
        read_in_background(input),
        Server { session: Session::new(files), stage: Stage::Waiting, can_watch: false, outbox: Vec::new() },
    );
    loop {
        // Edits that are already waiting make a check of the text before them worthless.
        let wait = if server.session.has_edits() {
            Some(Duration::ZERO)
        } else {
            server.session.is_stale.then_some(PAUSE)
        };
        let received = match wait {
            Some(wait) => inbox.recv_timeout(wait),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        match received {
            Ok(Ok(Message::Notification(note))) if note.method == "exit" => {
                return Ok(server.stage == Stage::ShutDown);
            }
            Ok(Ok(Message::Notification(note))) => server.guarded(|server| server.notice(note)),
            Ok(Ok(Message::Request(request))) => {
                server.guarded(Server::publish_edited);
                server.respond(request);
            }
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err(error)) => server.log(&format!("skipped a message: {error}")),
            Err(RecvTimeoutError::Timeout) if server.session.has_edits() => {
                server.guarded(Server::publish_edited)
            }
            Err(RecvTimeoutError::Timeout) => server.guarded(Server::publish_all),
            Err(RecvTimeoutError::Disconnected) => return Ok(server.stage == Stage::ShutDown),
        }
        for message in server.outbox.drain(..) {
            message.write(output)?;
        }
    }
}

/// A message that cannot be read is passed on as an error, and reading goes on.
fn read_in_background(input: impl Read + Send + 'static) -> Receiver<io::Result<Message>> {
    let ((sender, inbox), mut input) = (mpsc::channel(), BufReader::new(input));
    std::thread::spawn(move || {
        while let Some(read) = Message::read(&mut input).transpose() {
            if read.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::InvalidData)
                || sender.send(read).is_err()
            {
                break;
            }
        }
    });
    inbox
}

impl Server<'_> {
    fn notify(&mut self, method: &str, params: Value) {
        self.outbox.push(Notification::new(method.to_owned(), params).into());
    }

    fn log(&mut self, message: &str) {
        self.notify("window/logMessage", json!({"type": 1, "message": message}));
    }

    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Failure>) {
        match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(())) => {}
            Ok(Err(Failure(_, reason))) => self.log(&reason),
            Err(_) => self.log("lorec failed on this text; please report it"),
        }
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> Result<(), Failure> {
        match method.as_str() {
            _ if self.stage != Stage::Running => {}
            "textDocument/didOpen" => {
                self.session.open(parse::<DidOpenTextDocumentParams>(params)?.text_document)
            }
            "textDocument/didChange" => self.session.change(parse::<DidChangeTextDocumentParams>(params)?),
            "textDocument/didClose" => {
                self.session.close(&parse::<DocumentParams>(params)?.text_document.uri)
            }
            "textDocument/didSave" => self.session.touch(),
            "initialized" if self.can_watch => self.register_watchers(),
            "workspace/didChangeWatchedFiles" => {
                for change in parse::<WatchedFiles>(params)?.changes {
                    self.session.notice_file(&change.uri);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// For every file, because genres, campaigns and games can list files of any name.
    fn register_watchers(&mut self) {
        let method = "workspace/didChangeWatchedFiles";
        let options = json!({"watchers": [{"globPattern": "**/*"}]});
        let params = json!({"registrations": [{"id": method, "method": method, "registerOptions": options}]});
        let request = Request::new(method.to_owned().into(), "client/registerCapability".to_owned(), params);
        self.outbox.push(request.into());
    }

    fn respond(&mut self, Request { id, method, params }: Request) {
        let failed = |_| {
            Err(Failure(
                ErrorCode::InternalError,
                "lorec failed on this request; please report it".to_owned(),
            ))
        };
        let response =
            match catch_unwind(AssertUnwindSafe(|| self.answer(&method, params))).unwrap_or_else(failed) {
                Ok(result) => Response::new_ok(id, result),
                Err(Failure(code, reason)) => Response::new_err(id, code as i32, reason),
            };
        self.outbox.push(response.into());
        for remark in std::mem::take(&mut self.session.remarks) {
            self.notify("window/showMessage", json!({"type": 3, "message": remark}));
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        let session = &mut self.session;
        match (self.stage, method) {
            (Stage::Waiting, "initialize") => {
                session.set_roots(&params);
                let watching =
                    params.pointer("/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration");
                self.can_watch = watching == Some(&Value::Bool(true));
                self.stage = Stage::Running;
                return Ok(json!({
                    "capabilities": capabilities(),
                    "serverInfo": {"name": "lorec", "version": env!("CARGO_PKG_VERSION")},
                }));
            }
            (Stage::Waiting, _) => {
                return Err(Failure(ErrorCode::ServerNotInitialized, "`initialize` comes first".to_owned()));
            }
            (Stage::ShutDown, _) | (_, "initialize") => {
                return Err(Failure(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")));
            }
            (Stage::Running, _) => session.notice_saved_changes(),
        }
        match method {
            "shutdown" => {
                (self.stage, session.is_stale) = (Stage::ShutDown, false);
                Ok(Value::Null)
            }
            "textDocument/codeAction" => actions::code_actions(session, parse(params)?),
            "textDocument/formatting" => actions::format(session, parse(params)?),
            "textDocument/documentSymbol" => features::outline(session, parse(params)?),
            "textDocument/completion" => features::complete(session, parse(params)?),
            "textDocument/hover" => features::hover(session, parse(params)?),
            "textDocument/semanticTokens/full" | "textDocument/semanticTokens/range" => {
                features::tokens(session, parse(params)?)
            }
            "textDocument/inlayHint" => features::hints(session, parse(params)?),
            "textDocument/definition" => navigation::definition(session, parse(params)?),
            "textDocument/references" => navigation::references(session, parse(params)?),
            "textDocument/prepareRename" => navigation::prepare_rename(session, parse(params)?),
            "textDocument/rename" => navigation::rename(session, parse(params)?),
            "workspace/symbol" => navigation::search(session, parse(params)?),
            _ => Err(Failure(ErrorCode::MethodNotFound, format!("lorec does not answer `{method}`"))),
        }
    }
}
