//! What a PCC file says, with its paths found.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folders::DataFolders;
use crate::diagnostic::{Quoted, Reporter, Severity, suggest};
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::prerequisite::Prerequisite;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::rules::campaigns::{FILE_NAME_CASE, MISSING_FILE, REMOTE_FILE};
use crate::source::{EntryKind, Span, Workspace, paths};

const DEFAULT_RANK: i32 = 9;

pub(crate) struct Campaign {
    pub file: Arc<File>,
    pub name: String,
    pub key: String,
    pub modes: Vec<String>,
    pub book_types: Vec<String>,
    pub rank: i32,
    pub entries: Vec<Entry>,
    /// LSTEXCLUDE.
    pub excluded: Vec<(Span, Option<PathBuf>)>,
    /// Its own prerequisites.
    pub requirements: Vec<Prerequisite>,
}

pub(crate) struct Entry {
    pub kind: FileKind,
    /// Of the path as written.
    pub span: Span,
    /// `None` if there is no such file.
    pub path: Option<PathBuf>,
    pub filter: Option<Filter>,
    /// Where the filter names each category and key.
    pub filtered: Vec<(Span, Span)>,
    pub conditions: Vec<Prerequisite>,
}

impl Entry {
    fn new(kind: FileKind, value: &Value, finder: &mut Finder) -> Option<Self> {
        let span = value.member("path")?.name()?.span;
        let filtered = value.member("filter").map_or(Vec::new(), filtered_keys);
        let text = finder.reporter.source.text.as_str();
        let filter = value.member("filter").map(|written| Filter::new(written, &filtered, text));
        Some(Self {
            kind,
            span,
            path: finder.locate(span),
            filter,
            filtered,
            conditions: value
                .items_of("prerequisites")
                .iter()
                .filter_map(Value::prerequisite)
                .cloned()
                .collect(),
        })
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Filter {
    pub includes: bool,
    /// Each with its category, which is empty for all but abilities.
    pub keys: Vec<(String, String)>,
}

/// Each category and key of an INCLUDE or an EXCLUDE. The category is empty for all but abilities.
fn filtered_keys(filter: &Value) -> Vec<(Span, Span)> {
    const PREFIX: &str = "CATEGORY=";
    let mut keys = Vec::new();
    let list =
        filter.member("include").or(filter.member("exclude")).map_or(&[][..], |list| list.items_of("keys"));
    for item in list.iter().filter_map(Value::name) {
        let Some((category, listed)) = item.strip_prefix(PREFIX).and_then(|rest| rest.split_once(',')) else {
            keys.push((Span::default(), item.span));
            continue;
        };
        let category = Span::whole(category).shifted(item.span.start + PREFIX.len() as u32);
        let mut start = category.end + 1;
        for key in listed.split(',') {
            keys.push((category, Span::whole(key).shifted(start)));
            start += key.len() as u32 + 1;
        }
    }
    keys
}

impl Filter {
    fn new(written: &Value, keys: &[(Span, Span)], text: &str) -> Self {
        let owned = |&(category, key): &(Span, Span)| (category.of(text).to_owned(), key.of(text).to_owned());
        let mut keys = Vec::from_iter(keys.iter().map(owned));
        keys.sort_by(|a, b| a.1.cmp(&b.1));
        Self { includes: written.member("include").is_some(), keys }
    }

    /// Where it lists this object. Unlike everywhere else, the letter case of the key matters.
    pub fn position(&self, category: &str, key: &str) -> Option<usize> {
        let first = self.keys.partition_point(|(_, own)| own.as_str() < key);
        let mut same = self.keys.iter().enumerate().skip(first).take_while(|(_, (_, own))| own == key);
        same.find(|(_, (own, _))| own.is_empty() || own.eq_ignore_ascii_case(category))
            .map(|(index, _)| index)
    }
}

impl Campaign {
    pub fn new(
        file: Arc<File>,
        workspace: &Workspace,
        folders: &DataFolders,
        reporter: &mut Reporter,
    ) -> Self {
        let mut finder = Finder { workspace, folders, reporter };
        let (mut entries, mut excluded, mut requirements) = (Vec::new(), Vec::new(), Vec::new());
        for field in &file.fields {
            let Some(tag) = field.tag else { continue };
            if let Some(kind) = FileKind::listed_by(tag.name()) {
                entries
                    .extend(file.build_value(field).and_then(|value| Entry::new(kind, &value, &mut finder)));
            } else if tag == TagId::LSTEXCLUDE {
                for path in file.value(field).map_or(&[][..], Value::items).iter().filter_map(Value::name) {
                    excluded.push((path.span, finder.find(path).map(|(found, _)| found)));
                }
            } else if tag.is_prerequisite() {
                requirements.extend(file.value(field).and_then(Value::prerequisite).cloned());
            }
        }
        let last = |tag| file.value(file.fields_tagged(tag).next_back()?);
        let text = |tag| last(tag).and_then(Value::text);
        let list = |tag| {
            last(tag)
                .map_or(&[][..], Value::items)
                .iter()
                .filter_map(Value::text)
                .map(str::to_owned)
                .collect()
        };
        Self {
            name: text(TagId::CAMPAIGN).unwrap_or(file.source.file_name()).to_owned(),
            key: text(TagId::KEY).or(text(TagId::CAMPAIGN)).unwrap_or(file.source.file_name()).to_owned(),
            modes: list(TagId::GAMEMODE),
            book_types: list(TagId::BOOKTYPE),
            rank: last(TagId::RANK).and_then(Value::integer).unwrap_or(DEFAULT_RANK),
            requirements,
            entries,
            excluded,
            file,
        }
    }

    pub fn path(&self) -> &Path {
        &self.file.source.path
    }

    /// Where to say something about the campaign as a whole.
    pub fn heading(&self) -> Span {
        let field = |tag| self.file.fields.iter().find(|field| field.is(tag));
        field(TagId::GAMEMODE).or(field(TagId::CAMPAIGN)).map_or(Span::at(0), |field| field.span)
    }
}

struct Finder<'a, 'r> {
    workspace: &'a Workspace<'a>,
    folders: &'a DataFolders,
    reporter: &'a mut Reporter<'r>,
}

impl Finder<'_, '_> {
    /// The folders that `written` may start from, and the rest of it.
    fn bases<'w>(&self, written: &'w str) -> (Vec<PathBuf>, &'w str) {
        match written.split_at_checked(1) {
            Some(("@", rest)) => (self.folders.data.clone(), rest),
            Some(("&", rest)) => (self.folders.vendor.clone(), rest),
            Some(("$", rest)) => (self.folders.homebrew.clone(), rest),
            Some(("*", rest)) => (self.folders.all().cloned().collect(), rest),
            _ if begins_with_data(written) => {
                (self.folders.data.clone(), written.get(5..).unwrap_or_default())
            }
            _ => (vec![self.reporter.source.folder().to_owned()], written),
        }
    }

    /// The file, and whether its name is spelt exactly.
    fn find(&self, written: &str) -> Option<(PathBuf, bool)> {
        let (bases, rest) = self.bases(written);
        bases.iter().find_map(|base| {
            let found = self.workspace.find_file(base, rest)?;
            let is_exact =
                found == paths::absolute(base, Path::new(rest.replace('\\', "/").trim_start_matches('/')));
            Some((found, is_exact))
        })
    }

    fn locate(&mut self, span: Span) -> Option<PathBuf> {
        let source = self.reporter.source;
        let written = span.of(&source.text);
        if written.contains("://") {
            self.reporter.add(
                &REMOTE_FILE,
                span,
                format!("{} is a URL, which lorec never fetches", Quoted(written)),
            );
            return None;
        }
        if let Some((found, is_exact)) = self.find(written) {
            if !is_exact {
                let message = format!(
                    "{} differs in letter case from the file {}, so it loads only on Windows",
                    Quoted(written),
                    Quoted(&paths::relative(source.folder(), &found))
                );
                self.reporter.add(&FILE_NAME_CASE, span, message).with_replacement(respelt(written, &found));
            }
            return Some(found);
        }
        if let Some(beside) = self.workspace.find_file(source.folder(), written) {
            let message = format!(
                "PCGen looks for any path that begins with `data` in its own data folder, so it cannot find {}",
                Quoted(written)
            );
            self.reporter
                .add(&MISSING_FILE, span, message)
                .with_help(format!("write {}", Quoted(&format!("./{written}"))))
                .with_replacement(format!("./{written}"));
            return Some(beside);
        }
        let outside = self.locate_outside(span);
        if outside.is_none() {
            self.report_missing(span);
        }
        outside
    }

    /// A file that another homebrew or vendor folder would find. It is reported, and read all the same.
    fn locate_outside(&mut self, span: Span) -> Option<PathBuf> {
        let source = self.reporter.source;
        let written = span.of(&source.text);
        let (setting, known, rest) = match written.split_at_checked(1)? {
            ("$" | "*", rest) => ("homebrew", &self.folders.homebrew, rest),
            ("&", rest) => ("vendor", &self.folders.vendor, rest),
            _ => return None,
        };
        let (folder, found) = self.folders.folder_that_has(rest, &source.path, self.workspace)?;
        if known.is_empty() && written.starts_with('*') {
            // It is found wherever in PCGen's folders the set is put.
            return Some(found);
        }
        // With no folder to look in, nothing says that the author's PCGen is not set that way.
        let severity = if known.is_empty() { Severity::Warning } else { Severity::Error };
        let shown = self.workspace.name(&folder);
        let shown = if shown.is_empty() { "." } else { &shown };
        let message = format!("{} is found only if PCGen's {setting} folder is `{shown}`", Quoted(written));
        self.reporter.add(&MISSING_FILE, span, message).with_severity(severity).with_help(format!(
            "if it is, pass `--pcgen-{setting} {shown}`, or set `{setting}` under `[pcgen]` in `lorec.toml`"
        ));
        Some(found)
    }

    fn report_missing(&mut self, span: Span) {
        let source = self.reporter.source;
        let written = span.of(&source.text);
        let (bases, rest) = self.bases(written);
        if bases.is_empty() {
            return;
        }
        let rest = rest.replace('\\', "/");
        let (folder, name) = rest.rsplit_once('/').unwrap_or(("", rest.as_str()));
        let folder = bases.iter().rev().find_map(|base| self.workspace.find(base, folder, EntryKind::Folder));
        let may_be_stock = written.starts_with(['@', '*']) || begins_with_data(written);
        if folder.is_none() && may_be_stock && !self.folders.has_installation {
            let message = format!("{} is not at hand, and may be part of PCGen's own data", Quoted(written));
            self.reporter
                .add(&MISSING_FILE, span, message)
                .with_severity(Severity::Note)
                .with_help("pass `--pcgen-root` with the folder that holds PCGen's `data` and `system`");
            return;
        }
        let listing = folder.and_then(|folder| self.workspace.list(&folder).ok());
        let names = listing.iter().flat_map(|listing| listing.file_names()).filter_map(|name| name.to_str());
        let near = suggest::closest_file(name, names);
        let advice = near.map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default();
        self.reporter.add(&MISSING_FILE, span, format!("cannot find {}{advice}", Quoted(written)));
    }
}

/// PCGen makes a bare test of the prefix, which also mangles `datacontrols.lst`.
fn begins_with_data(written: &str) -> bool {
    written.strip_prefix(['/', '\\']).unwrap_or(written).starts_with("data")
}

/// `written` with the letter case that its last parts have in `found`.
fn respelt(written: &str, found: &Path) -> String {
    let mut real = found.iter().rev().filter_map(|part| part.to_str());
    let mut parts: Vec<String> = written.split_inclusive(['/', '\\']).map(str::to_owned).collect();
    for part in parts.iter_mut().rev() {
        let name = part.trim_end_matches(['/', '\\']).trim_start_matches(['@', '&', '$', '*']).to_owned();
        match real.next().filter(|real| real.to_lowercase() == name.to_lowercase()) {
            Some(real) => *part = part.replacen(&name, real, 1),
            None => break,
        }
    }
    parts.concat()
}
