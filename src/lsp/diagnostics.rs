//! Publishing diagnostics: at once for the edited document, and after a pause for all that depends on it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::session::Session;
use super::{Failure, Server, positions};
use crate::diagnostic::{Diagnostic, Findings, Severity};
use crate::driver::Run;

/// Editors grow slow with more, and nobody reads them. The gravest are kept.
const MAX_PER_FILE: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    Edit,
    Pause,
}

pub(super) fn to_protocol(session: &Session, found: &Diagnostic) -> Value {
    let severity = match found.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Note => 3,
    };
    let related = found
        .related
        .iter()
        .map(|(place, label)| json!({"location": session.location(place), "message": label}));
    json!({
        "range": positions::range(&found.place.source, found.place.span),
        "severity": severity,
        "code": found.rule.name,
        "source": "lorec",
        "message": crate::report::full_text(found),
        "relatedInformation": Vec::from_iter(related),
    })
}

/// The findings about every file that is reported with this one, and the run that they come from.
fn check(session: &Session, path: &Path, occasion: Occasion) -> (Vec<Diagnostic>, Option<Run>) {
    let (project, mut diagnostics) = session.project(&[path.to_owned()]);
    let Ok(run) = project.skip_slow_hints(occasion == Occasion::Edit).run() else {
        return (diagnostics, None);
    };
    for found in run.report.diagnostics() {
        // A buffer is text, and how it is saved is up to the editor.
        let is_about_saving = found.fix.as_ref().is_some_and(|fix| fix.encoding.is_some());
        if !is_about_saving || !session.documents.contains_key(&found.place.source.path) {
            diagnostics.push(found.clone());
        }
    }
    (diagnostics, Some(run))
}

impl Server<'_> {
    fn publish(&mut self, path: &Path, mut diagnostics: Vec<&Diagnostic>, even_if_same: bool) {
        crate::report::keep_gravest(&mut diagnostics, MAX_PER_FILE);
        let list: Vec<Value> = diagnostics.iter().map(|found| to_protocol(&self.session, found)).collect();
        let before = self.session.published.remove(path).unwrap_or_default();
        if even_if_same || before != list {
            let version =
                self.session.documents.get(path).map(|document| ("version", document.version.into()));
            let params = [("uri", json!(self.session.uri_of(path))), ("diagnostics", list.clone().into())]
                .into_iter()
                .chain(version);
            self.notify("textDocument/publishDiagnostics", Value::from_iter(params));
        }
        if !list.is_empty() {
            self.session.published.insert(path.to_owned(), list);
        }
    }

    /// Gives the findings about other files.
    fn check_document(&mut self, path: &Path, occasion: Occasion) -> Vec<Diagnostic> {
        let (diagnostics, run) = check(&self.session, path, occasion);
        let mut context = Vec::new();
        if let Some(run) = run {
            context.extend(run.parts.iter().flat_map(|part| part.model.context()).cloned());
            self.session.keep(path, Arc::new(run));
        }
        let (own, others): (Vec<_>, _) =
            diagnostics.into_iter().partition(|found| found.place.source.path == path);
        self.publish(path, own.iter().collect(), occasion == Occasion::Edit);
        if let Some(document) = self.session.documents.get_mut(path) {
            (document.diagnostics, document.context) = (own, context);
        }
        others
    }

    pub(super) fn publish_edited(&mut self) -> Result<(), Failure> {
        let edited = std::mem::take(&mut self.session.edited);
        if !edited.is_empty() {
            self.session.notice_saved_changes();
        }
        for path in &edited {
            self.check_document(path, Occasion::Edit);
        }
        Ok(())
    }

    pub(super) fn publish_all(&mut self) -> Result<(), Failure> {
        self.session.notice_saved_changes();
        self.session.is_stale = false;
        let open: BTreeSet<PathBuf> = self.session.documents.keys().cloned().collect();
        let mut others: Vec<Diagnostic> =
            open.iter().flat_map(|path| self.check_document(path, Occasion::Pause)).collect();
        let contexts: BTreeSet<&PathBuf> =
            self.session.documents.values().flat_map(|document| &document.context).collect();
        others.extend(
            contexts
                .into_iter()
                .filter(|path| !open.contains(*path))
                .flat_map(|path| check(&self.session, path, Occasion::Pause).0),
        );
        others.retain(|found| found.severity > Severity::Note);
        let others = Findings::from(others).into_sorted();
        let mut by_file: BTreeMap<PathBuf, Vec<&Diagnostic>> =
            self.session.published.keys().map(|path| (path.clone(), Vec::new())).collect();
        for found in &others {
            by_file.entry(found.place.source.path.clone()).or_default().push(found);
        }
        for (path, found) in by_file.into_iter().filter(|(path, _)| !open.contains(path)) {
            self.publish(&path, found, false);
        }
        Ok(())
    }
}
