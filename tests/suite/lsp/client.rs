//! Just enough of an editor. The benchmark uses it too.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Client {
    pub server: Child,
    output: BufReader<ChildStdout>,
    root: PathBuf,
    /// Counts requests and versions alike.
    count: i32,
}

impl Client {
    pub fn start(root: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lorec"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { server, output, root: root.to_owned(), count: 0 };
        let capabilities = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
        client
            .request("initialize", json!({"capabilities": capabilities, "rootUri": client.uri("")}))
            .unwrap();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, file: &str) -> String {
        url::Url::from_file_path(self.root.join(file)).unwrap().into()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    /// The result, or the error's message.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.count += 1;
        Message::from(Request::new(self.count.into(), method.to_owned(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            if let Message::Response(response) = Message::read(&mut self.output).unwrap().unwrap() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    /// Waits for the server's next request.
    #[allow(dead_code, reason = "the benchmark has no use for it")]
    pub fn asked(&mut self) -> Request {
        loop {
            if let Message::Request(request) = Message::read(&mut self.output).unwrap().unwrap() {
                return request;
            }
        }
    }

    /// Waits for the next diagnostics about a file that `is_wanted` accepts.
    pub fn diagnostics(&mut self, file: &str, is_wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        loop {
            match Message::read(&mut self.output).unwrap().unwrap() {
                Message::Notification(mut note)
                    if note.params["uri"] == self.uri(file) && is_wanted(&note.params) =>
                {
                    return serde_json::from_value(note.params["diagnostics"].take()).unwrap();
                }
                _ => {}
            }
        }
    }

    pub fn open(&mut self, file: &str, text: &str) -> Vec<Value> {
        self.notify("textDocument/didOpen", json!({"textDocument": {"uri": self.uri(file), "languageId": "lorec", "version": 0, "text": text}}));
        self.diagnostics(file, |params| params["version"] == 0)
    }

    pub fn edit(&mut self, file: &str, range: Value, text: &str) -> Vec<Value> {
        self.count += 1;
        let version = self.count;
        let document = json!({"uri": self.uri(file), "version": version});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"range": range, "text": text}]}),
        );
        self.diagnostics(file, |params| params["version"] == version)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}
