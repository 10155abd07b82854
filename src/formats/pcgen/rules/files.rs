//! Rules about a file's bytes and lines.

use crate::diagnostic::{Fix, Quoted, Reporter, Rule, Severity};
use crate::source::{Encoding, EndMark, Span};

pub(super) const RULES: &[&Rule] = &[
    &INVALID_UTF,
    &BYTE_ORDER_MARK,
    &MERGE_MARKER,
    &TAB_LED_LINE,
    &BAD_LINE,
    &MISSPELT_EDIT,
    &SPACES_FOR_TAB,
    &REPEATED_TAG,
];

static INVALID_UTF: Rule = Rule {
    name: "invalid-encoding",
    severity: Severity::Error,
    summary: "A PCGen file is not UTF-8.",
    why: "PCGen skips the whole file at the first bad byte. lorec reads it anyway, as Windows-1252 where it is not \
          UTF-8, so that its objects are not all reported missing. The example is UTF-16.",
    bad: gear!("O\0a\0r\0"),
    good: gear!("Épée\n"),
};

static BYTE_ORDER_MARK: Rule = Rule {
    name: "byte-order-mark",
    severity: Severity::Warning,
    summary: "A PCGen file begins with a byte-order mark.",
    why: "PCGen drops the mark with a warning, and older versions take it as part of the first name.",
    bad: gear!("\u{FEFF}Oar\n"),
    good: gear!("Oar\n"),
};

pub(crate) fn check_encoding(reporter: &mut Reporter) {
    const ADVICE: &str = "save the file as UTF-8 without a byte-order mark";
    let source = reporter.source;
    if source.storage.encoding.is_utf16() {
        reporter
            .add(&INVALID_UTF, Span::at(0), "the file is saved as UTF-16, not UTF-8, so PCGen cannot read it")
            .with_help(ADVICE)
            .fixed_by(Fix::saving_as(Encoding::Utf8));
    } else if source.storage.encoding != Encoding::Utf8 {
        let bytes = crate::source::Storage { bom: false, ..source.storage.clone() }
            .encode(&source.text, EndMark::Trails)
            .unwrap_or_default();
        let valid = std::str::from_utf8(&bytes).map_or_else(|error| error.valid_up_to(), str::len);
        let character = match source.storage.utf8_characters.is_empty() {
            true => source.text.char_indices().nth(valid),
            false => source.text.char_indices().find(|&(at, _)| at == valid),
        };
        let span = character.map_or(Span::at(0), |(at, character)| (at..at + character.len_utf8()).into());
        let (byte, shown) = (bytes.get(valid).copied().unwrap_or(0), Quoted(span.of(&source.text)));
        let message = format!("the byte 0x{byte:02X} is not valid UTF-8, so PCGen skips this whole file");
        reporter
            .add(&INVALID_UTF, span, message)
            .with_label(format!("{shown} in {}", source.storage.encoding))
            .with_help(ADVICE)
            .fixed_by(Fix::saving_as(Encoding::Utf8));
    } else if source.storage.bom {
        reporter
            .add(&BYTE_ORDER_MARK, Span::at(0), "the file begins with a byte-order mark (BOM)")
            .with_help(ADVICE)
            .fixed_by(Fix::saving_as(Encoding::Utf8));
    }
}

pub(crate) static MERGE_MARKER: Rule = Rule {
    name: "merge-marker",
    severity: Severity::Error,
    summary: "A merge conflict was left in a file.",
    why: "Any line is a valid name, so PCGen makes objects of the markers and loads both sides.",
    bad: gear!("<<<<<<< ours\nOar\n=======\nPole\n>>>>>>> theirs\n"),
    good: gear!("# =======\nOar\n"),
};

pub(crate) static TAB_LED_LINE: Rule = Rule {
    name: "tab-led-line",
    severity: Severity::Warning,
    summary: "A line begins with a tab.",
    why: "It continues the line before only if PCGen's multi-line option is on. By default it is a new object, \
          named after its first field. `--pcgen-multi-line` reads files as that option does.",
    bad: gear!("Oar\tCOST:2\n\tWT:3\n"),
    good: gear!("Oar\tCOST:2\n\t\t\n"),
};

pub(crate) static BAD_LINE: Rule = Rule {
    name: "bad-line",
    severity: Severity::Error,
    summary: "A line cannot stand in its file, or lacks what it needs.",
    why: "PCGen drops the line. Class and kit lines need the line that opens their class or kit, an ability needs its \
          category, and the rows of a table must match its columns.",
    bad: listed!("KIT", "GEAR:Oar\n"),
    good: listed!("KIT", "STARTPACK:Boater\nGEAR:Oar\n"),
};

pub(crate) static MISSPELT_EDIT: Rule = Rule {
    name: "misspelt-edit",
    severity: Severity::Warning,
    summary: "`.MOD`, `.COPY` or `.FORGET` is in lower case, or text follows `.MOD`.",
    why: "In lower case the line defines a new object instead of editing one. Text after `.MOD`, even a space, renames the object.",
    bad: gear!("Oar\nOar.mod\tCOST:3\n"),
    good: gear!("Oar\nOar.MOD\tCOST:3\n"),
};

pub(crate) static SPACES_FOR_TAB: Rule = Rule {
    name: "spaces-for-tab",
    severity: Severity::Warning,
    summary: "Spaces stand where a tab belongs.",
    why: "The second tag becomes part of the first one's value, and is lost. It is an error if PCGen then refuses \
          that value too. lorec reads the two fields as they were meant.",
    bad: gear!("Oar\tSOURCEPAGE:p.4  COST:12\n"),
    good: gear!("Oar\tDESC:Note the COST: it is high.\n"),
};

pub(crate) static REPEATED_TAG: Rule = Rule {
    name: "repeated-tag",
    severity: Severity::Warning,
    summary: "A tag that has one value is given twice on a line.",
    why: "The last one wins without a message. An exact repeat is a note. PCGen refuses a second `CATEGORY`.",
    bad: gear!("Oar\tCOST:2\tCOST:3\n"),
    good: gear!("Oar\tTYPE:Goods\tTYPE:Tool\n"),
};
