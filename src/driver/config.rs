//! `lorec.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use crate::diagnostic::{Diagnostic, Findings, Place, Rule, Severity};
use crate::format::options::{ConfigKey, Options};
use crate::format::reading::read_text;
use crate::format::settings::INVALID_CONFIG;
use crate::formats::{options_types, rule_named};
use crate::source::{Encoding, EntryKind, TextPolicy, Workspace};
use crate::syntax::{self, Spanned};

pub(crate) const FILE_NAME: &str = "lorec.toml";

// The fields of `Config`, in its order.
const KEYS_FOR_READING: &[&str] = &["select", "ignore", "exclude", "encoding", "align"];
const KEYS_FOR_REPORTING: &[&str] = &["baseline", "deny-warnings", "severity", "per-path-ignores"];

/// Paths and patterns start from the file's own folder.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "lorec.toml")]
pub(crate) struct Config {
    /// Report only these rules.
    select: Vec<RuleName>,
    /// Do not report these rules.
    ignore: Vec<RuleName>,
    /// Files and folders that are never reported on or changed.
    #[schemars(with = "Vec<Pattern>")]
    exclude: Patterns,
    /// The code page of files that are not Unicode.
    pub encoding: Option<CodePage>,
    /// Format tab-separated fields in columns, for tabs of this width.
    pub align: Option<std::num::NonZeroU8>,
    /// Report only what this baseline does not hold.
    pub baseline: Option<PathBuf>,
    /// Fail on warnings too.
    pub deny_warnings: bool,
    /// Each rule's severity, in place of its own.
    #[schemars(with = "BTreeMap<String, Level>")]
    severity: BTreeMap<RuleName, Level>,
    /// For each pattern, the rules that are not reported there.
    #[schemars(with = "BTreeMap<String, Vec<String>>")]
    per_path_ignores: PathIgnores,
    /// From the keys that the formats add.
    #[serde(skip)]
    pub options: Options,
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, clap::ValueEnum)]
pub(crate) enum CodePage {
    #[serde(rename = "cp437")]
    Cp437,
    #[serde(rename = "windows-1252", alias = "cp1252")]
    #[value(name = "windows-1252", alias = "cp1252")]
    Windows1252,
}

impl From<CodePage> for Encoding {
    fn from(page: CodePage) -> Self {
        match page {
            CodePage::Cp437 => Self::Cp437,
            CodePage::Windows1252 => Self::Windows1252,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    Note,
    Warning,
    Error,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct RuleName(String);

impl TryFrom<String> for RuleName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        rule_named(&name).map(|_| Self(name))
    }
}

impl std::borrow::Borrow<str> for RuleName {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// A line of a `.gitignore`, with either kind of slash.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct Pattern(String);

impl TryFrom<String> for Pattern {
    type Error = ignore::Error;

    fn try_from(text: String) -> Result<Self, ignore::Error> {
        let mut line = text.replace('\\', "/");
        let start = usize::from(line.starts_with('!'));
        if line.get(start..).is_some_and(|rest| rest.starts_with("./")) {
            line.remove(start);
        }
        // A list in TOML has comments of its own.
        if line.starts_with('#') {
            line.insert(0, '\\');
        }
        let pattern = Self(line);
        matcher([&pattern])?;
        Ok(pattern)
    }
}

fn matcher<'a>(patterns: impl IntoIterator<Item = &'a Pattern>) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    builder.case_insensitive(true)?.allow_unclosed_class(false);
    for pattern in patterns {
        builder.add_line(None, &pattern.0)?;
    }
    builder.build()
}

/// A list of patterns, of which the last that matches decides.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Vec<Pattern>")]
struct Patterns(Option<Gitignore>);

impl TryFrom<Vec<Pattern>> for Patterns {
    type Error = ignore::Error;

    fn try_from(patterns: Vec<Pattern>) -> Result<Self, ignore::Error> {
        Ok(Self(Some(matcher(&patterns)?)))
    }
}

/// For each rule, the patterns of the files in which it is not reported.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<Pattern, Vec<RuleName>>")]
struct PathIgnores(BTreeMap<String, Patterns>);

impl TryFrom<BTreeMap<Pattern, Vec<RuleName>>> for PathIgnores {
    type Error = ignore::Error;

    fn try_from(table: BTreeMap<Pattern, Vec<RuleName>>) -> Result<Self, ignore::Error> {
        // A table has no order, so its exceptions come last.
        let (exceptions, others): (Vec<_>, Vec<_>) =
            table.iter().partition(|(pattern, _)| pattern.0.starts_with('!'));
        let mut by_rule: BTreeMap<&str, Vec<&Pattern>> = BTreeMap::new();
        for (pattern, rules) in others.into_iter().chain(exceptions) {
            for rule in rules {
                by_rule.entry(&rule.0).or_default().push(pattern);
            }
        }
        let mut ignores = BTreeMap::new();
        for (rule, patterns) in by_rule {
            ignores.insert(rule.to_owned(), Patterns(Some(matcher(patterns)?)));
        }
        Ok(Self(ignores))
    }
}

impl Config {
    pub fn read(workspace: &Workspace, path: &Path) -> Result<Self, Vec<Diagnostic>> {
        let mut findings = Findings::default();
        if let Some(source) = read_text(workspace, path, TextPolicy::UTF8, &mut findings) {
            match Self::parse(&source.text, source.folder()) {
                Ok(config) => return Ok(config),
                Err(fault) => _ = findings.add(&INVALID_CONFIG, Place::new(&source, fault.span), fault.node),
            }
        }
        Err(findings.into_sorted())
    }

    fn parse(text: &str, folder: &Path) -> Result<Self, Spanned<String>> {
        let parsed = syntax::read_toml(text, |text| {
            let (mut table, mut options) = (DeTable::parse(text)?, Options::default());
            for own in options_types() {
                if let Some(value) = own.config_key.and_then(|key| table.get_mut().remove(key.name())) {
                    (own.apply_config)(value.into(), folder, &mut options)?;
                }
            }
            Ok(Self { options, folder: folder.to_owned(), ..Self::deserialize(Deserializer::from(table))? })
        });
        parsed.map_err(|Spanned { span, node }| Spanned { span, node: with_keys_of_formats(node) })
    }

    fn matches(&self, patterns: &Patterns, path: &Path) -> bool {
        let (Some(matcher), Ok(inner)) = (&patterns.0, path.strip_prefix(&self.folder)) else { return false };
        !inner.has_root() && matcher.matched_path_or_any_parents(inner, false).is_ignore()
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.matches(&self.exclude, path)
    }

    /// The rules that are not reported in this file.
    pub fn ignored_in(&self, path: &Path) -> Vec<&str> {
        let own = self.per_path_ignores.0.iter().filter(|(_, patterns)| self.matches(patterns, path));
        own.map(|(rule, _)| rule.as_str()).collect()
    }

    pub fn selects(&self, rule: &Rule) -> bool {
        let lists = |rules: &[RuleName]| rules.iter().any(|listed| listed.0 == rule.name);
        let is_off = matches!(self.severity.get(rule.name), Some(Level::Off));
        (self.select.is_empty() || lists(&self.select)) && !lists(&self.ignore) && !is_off
    }

    pub fn severity(&self, rule: &Rule) -> Option<Severity> {
        match self.severity.get(rule.name)? {
            Level::Off => None,
            Level::Note => Some(Severity::Note),
            Level::Warning => Some(Severity::Warning),
            Level::Error => Some(Severity::Error),
        }
    }
}

/// Serde's message about an unknown key lists only the fields of [`Config`], so the formats' keys are added.
fn with_keys_of_formats(message: String) -> String {
    let list = |keys: &[&str]| format!("expected one of `{}`", keys.join("`, `"));
    match message.strip_suffix(&list(&[KEYS_FOR_READING, KEYS_FOR_REPORTING].concat())) {
        Some(opening) => format!("{opening}{}", list(&keys())),
        None => message,
    }
}

/// Every key, in the order in which messages and the schema list them.
pub(super) fn keys() -> Vec<&'static str> {
    let (mut values, mut tables) = (Vec::new(), Vec::new());
    for key in options_types().filter_map(|own| own.config_key) {
        match key {
            ConfigKey::Value { name, .. } => values.push(name),
            ConfigKey::Table(name) => tables.push(name),
        }
    }
    [KEYS_FOR_READING, &values, KEYS_FOR_REPORTING, &tables].concat()
}

/// Finds the configuration that applies to each file.
#[derive(Debug, Default)]
pub(crate) struct Configs {
    /// That of the folder which holds all the inputs. It decides how files are read.
    pub main: Arc<Config>,
    /// By folder. `None` if `main` applies everywhere.
    nearest: Option<Mutex<foldhash::HashMap<PathBuf, Arc<Config>>>>,
    faults: Mutex<Vec<Diagnostic>>,
}

impl Configs {
    pub fn only(config: Config) -> Self {
        Self { main: Arc::new(config), ..Self::default() }
    }

    pub fn nearest_to(workspace: &Workspace, folder: &Path) -> Result<Self, Vec<Diagnostic>> {
        let mut configs = Self { nearest: Some(Mutex::default()), ..Self::default() };
        configs.main = configs.in_folder(workspace, folder);
        let faults = configs.faults();
        if faults.is_empty() { Ok(configs) } else { Err(faults) }
    }

    pub fn for_file(&self, workspace: &Workspace, path: &Path) -> Arc<Config> {
        self.in_folder(workspace, path.parent().unwrap_or(path))
    }

    fn in_folder(&self, workspace: &Workspace, folder: &Path) -> Arc<Config> {
        let Some(nearest) = &self.nearest else { return Arc::clone(&self.main) };
        let known = || nearest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(config) = known().get(folder) {
            return Arc::clone(config);
        }
        let path = folder.join(FILE_NAME);
        let config = if workspace.files.kind(&path).is_ok_and(|kind| kind == EntryKind::File) {
            match Config::read(workspace, &path) {
                Ok(config) => Arc::new(config),
                Err(faults) => {
                    self.faults.lock().unwrap_or_else(PoisonError::into_inner).extend(faults);
                    Arc::default()
                }
            }
        } else {
            folder.parent().map(|parent| self.in_folder(workspace, parent)).unwrap_or_default()
        };
        known().insert(folder.to_owned(), Arc::clone(&config));
        config
    }

    /// The mistakes in the files that were read so far.
    pub fn faults(&self) -> Vec<Diagnostic> {
        self.faults.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
