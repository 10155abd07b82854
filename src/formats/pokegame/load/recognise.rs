//! No extensions are prescribed, so a file is known by its first lines.

use std::path::Path;

use strum::VariantArray;

use crate::formats::pokegame::TEXT;
use crate::formats::pokegame::syntax::keywords::{Key, Kind};
use crate::formats::pokegame::syntax::lines::{self, Line, Shape, TextEnd};
use crate::source::Workspace;

const LINES_READ: usize = 6;

/// How sure the kind is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// Enough for a file that the user named.
    Slight,
    Strong,
}

/// The kind of a file, if the evidence is strong.
pub(super) fn sure_kind_of(workspace: &Workspace, path: &Path) -> Option<Kind> {
    match kind_of(workspace, path)? {
        (kind, Evidence::Strong) => Some(kind),
        (_, Evidence::Slight) => None,
    }
}

pub(crate) fn kind_of(workspace: &Workspace, path: &Path) -> Option<(Kind, Evidence)> {
    let head = workspace.head(path, TEXT);
    if head.contains('\0') {
        return None;
    }
    let lines = lines::read(&head, TextEnd::AsWritten);
    let lines: Vec<&Line> =
        lines.iter().filter(|line| !matches!(line.shape, Shape::Blank)).take(LINES_READ).collect();
    let signs = |kind: Kind| {
        let is_sign = |line: &&&Line| match line.shape {
            Shape::Begin(block) => block.home(kind).is_some(),
            // Any settings file has a name and a description.
            Shape::Setting { key: Key::Name | Key::Description | Key::Url | Key::Creator, .. } => false,
            Shape::Setting { key, .. } => key.home(kind).is_some(),
            _ => false,
        };
        lines.iter().filter(is_sign).count()
    };
    let kind = Kind::VARIANTS.iter().copied().rev().max_by_key(|&kind| signs(kind))?;
    let has_opener =
        |line: &&Line| matches!(line.shape, Shape::Begin(_)) || line.key() == Some(Key::IndexCount);
    match (signs(kind), lines.iter().any(has_opener)) {
        (2.., true) | (3.., _) => Some((kind, Evidence::Strong)),
        (1, true) | (2, _) => Some((kind, Evidence::Slight)),
        _ => None,
    }
}
