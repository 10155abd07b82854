//! The rules about CGU's files.

use crate::diagnostic::{Rule, Severity};

pub(super) const RULES: &[&Rule] = &[
    &WRONG_VALUE_COUNT,
    &MALFORMED_ITEM,
    &UNQUOTED_STRING,
    &STRAY_SEPARATOR,
    &TRAILING_REMARK,
    &BARE_LINE_FEED,
    &FORM_LINE_WIDTH,
    &VALUE_OUT_OF_RANGE,
    &MINIMUM_ABOVE_MAXIMUM,
    &FALLING_SEQUENCE,
    &LEVEL_LIMIT_CONFLICT,
    &UNDERAGE_START,
    &MINIMUM_DIFFERS_BY_SEX,
    &STRAY_BLANK,
    &BAD_HOT_KEY,
    &SHARED_HOT_KEY,
    &LENIENT_MULTI_CLASS,
    &WRONG_COMPONENTS,
    &UNPLAYABLE_CLASS,
    &LEAST_HIT_POINTS,
    &UNEVEN_EXPERIENCE,
    &UNREACHABLE_LEVEL,
    &MISPLACED_REMARK,
    &RECORD_LAYOUT,
    &PARTIAL_RECORD,
    &TOO_MANY_RECORDS,
    &FIELD_OUT_OF_RANGE,
    &MALFORMED_STAMP,
    &INCONSISTENT_CLASSES,
    &IRREGULAR_CHARACTER,
    &SQUEEZED_FILE,
    &DESCRIPTION_NUMBER,
    &MISSING_DESCRIPTION,
    &TEXT_BEFORE_MARKER,
];

pub(super) static WRONG_VALUE_COUNT: Rule = Rule {
    name: "wrong-value-count",
    severity: Severity::Error,
    summary: "A row of `DATA.CGU` has too few or too many values.",
    why: "The file has no keys or counts, so one missing number shifts every later value into the wrong \
          table. Lines may be joined or wrapped freely. Reading resumes at the next row that fits.",
    bad: &[("corpus/cgu/DATA.CGU, from line 83", "3,8,3,7,6,8")],
    good: &[("corpus/cgu/DATA.CGU, from line 83", "3,8,3,7 6,8,-6")],
};

pub(super) static MALFORMED_ITEM: Rule = Rule {
    name: "malformed-item",
    severity: Severity::Error,
    summary: "An item of `DATA.CGU` is not the number or the string that is due.",
    why: "BASIC reads a word as 0 where a number is due, and splits a string at its closing quote. A string \
          cannot hold a quote.",
    bad: &[("corpus/cgu/DATA.CGU, from line 78", "\"ELF\",\"E")],
    good: &[("corpus/cgu/DATA.CGU, from line 78", "\"ELF\", \"E\"")],
};

pub(super) static UNQUOTED_STRING: Rule = Rule {
    name: "unquoted-string",
    severity: Severity::Warning,
    summary: "A name has no quotes.",
    why: "BASIC accepts it, but ends it at the first comma and drops its outer blanks.",
    bad: &[("corpus/cgu/DATA.CGU, from line 459", "ARMORER")],
    good: &[("corpus/cgu/DATA.CGU, from line 459", "\"ARMORER, SMITH\"")],
};

pub(super) static STRAY_SEPARATOR: Rule = Rule {
    name: "stray-separator",
    severity: Severity::Warning,
    summary: "A doubled comma, a comma that ends a line, or a blank line stands among the values.",
    why: "BASIC reads each as a value of its own. lorec reads a doubled comma as 0 too, and passes over the \
          other two.",
    bad: &[("corpus/cgu/DATA.CGU, from line 7", "1,25,")],
    good: &[("corpus/cgu/DATA.CGU, from line 7", "1, 25")],
};

pub(super) static TRAILING_REMARK: Rule = Rule {
    name: "trailing-remark",
    severity: Severity::Note,
    summary: "Words follow the numbers on a line.",
    why: "The manual's listing has such remarks, yet BASIC's `INPUT #` would read each word as a 0. Whether \
          CGU skips them is unknown. A file gets one note.",
    bad: &[("corpus/cgu/DATA.CGU, from line 8", "9,3,5,7,8,6,4   'fighter")],
    good: &[("corpus/cgu/DATA.CGU, from line 8", "9,3,5,7,8,6,4   ")],
};

pub(super) static BARE_LINE_FEED: Rule = Rule {
    name: "bare-line-feed",
    severity: Severity::Note,
    summary: "`DATA.CGU` has Unix line ends.",
    why: "Microsoft advises against them for QuickBASIC. lorec reads any line end.",
    bad: &[],
    good: &[],
};

pub(super) static FORM_LINE_WIDTH: Rule = Rule {
    name: "form-line-width",
    severity: Severity::Error,
    summary: "A line of the print form is not 80 printable characters.",
    why: "CGU prints values at fixed places on the form. A longer line or a control character is an error, \
          and a shorter line is a warning.",
    bad: &[(
        "corpus/cgu/DATA.CGU, from line 536",
        "+===============================================================================+",
    )],
    good: &[(
        "corpus/cgu/DATA.CGU, from line 536",
        "+------------------------------------------------------------------------------+",
    )],
};

pub(super) static VALUE_OUT_OF_RANGE: Rule = Rule {
    name: "value-out-of-range",
    severity: Severity::Error,
    summary: "A number is outside what its table or a character record can hold.",
    why: "The ranges are the manual's where it gives them. The starting ages of classes that a race cannot \
          take are filler, and are not checked.",
    bad: &[("corpus/cgu/DATA.CGU, from line 1", "7,0,16,0")],
    good: &[("corpus/cgu/DATA.CGU, from line 1", "7,0,15,0")],
};

pub(super) static MINIMUM_ABOVE_MAXIMUM: Rule = Rule {
    name: "minimum-above-maximum",
    severity: Severity::Error,
    summary: "A minimum is above its maximum.",
    why: "No character can meet both. A race lists its maximums first, and a class its minimums, so the two \
          are easily swapped.",
    bad: &[("corpus/cgu/DATA.CGU, from line 7", "5,3")],
    good: &[("corpus/cgu/DATA.CGU, from line 7", "3,3")],
};

pub(super) static FALLING_SEQUENCE: Rule = Rule {
    name: "falling-sequence",
    severity: Severity::Error,
    summary: "Age brackets, experience points or CON bonuses go down.",
    why: "CGU looks a value up by walking along the row. Falling CON bonuses are only a warning.",
    bad: &[("corpus/cgu/DATA.CGU, from line 36", "14,21,41,40,91,121")],
    good: &[("corpus/cgu/DATA.CGU, from line 36", "14,21,41,42,91,121")],
};

pub(super) static LEVEL_LIMIT_CONFLICT: Rule = Rule {
    name: "level-limit-conflict",
    severity: Severity::Error,
    summary: "A race's class flag and its level limit disagree.",
    why: "A limit of 0 bars a class, so a character who is offered it can hold no level. A limit for a class \
          that is never offered is a warning.",
    bad: &[("corpus/cgu/DATA.CGU, from line 50", "0,99,99,99,99,99,23,99,99,99,15,17,23")],
    good: &[("corpus/cgu/DATA.CGU, from line 50", "6,99,99,99,99,99,23,99,99,99,15,17,23")],
};

pub(super) static UNDERAGE_START: Rule = Rule {
    name: "underage-start",
    severity: Severity::Warning,
    summary: "A starting age can be below the race's first age bracket.",
    why: "Such a character is not yet a young adult. A dropped digit in the base is the usual cause.",
    bad: &[("corpus/cgu/DATA.CGU, from line 96", "50,5,6")],
    good: &[("corpus/cgu/DATA.CGU, from line 96", "95,5,6")],
};

pub(super) static MINIMUM_DIFFERS_BY_SEX: Rule = Rule {
    name: "minimum-differs-by-sex",
    severity: Severity::Warning,
    summary: "A race's minimum for an ability differs between males and females.",
    why: "In the rules only maximums differ by sex.",
    bad: &[("corpus/cgu/DATA.CGU, from line 158", "6,7,9,3,8,3,-6")],
    good: &[("corpus/cgu/DATA.CGU, from line 158", "6,7,3,3,8,3,-6")],
};

pub(super) static STRAY_BLANK: Rule = Rule {
    name: "stray-blank",
    severity: Severity::Warning,
    summary: "A name has a blank at an end, two in a row, or one beside a hyphen or slash.",
    why: "The name is printed as it stands.",
    bad: &[("corpus/cgu/DATA.CGU, from line 178", "\"HALF -ORC\",\"O\"")],
    good: &[("corpus/cgu/DATA.CGU, from line 178", "\"HALF ORC\",\"O\"")],
};

pub(super) static BAD_HOT_KEY: Rule = Rule {
    name: "bad-hot-key",
    severity: Severity::Warning,
    summary: "A hot key is not one character of its name.",
    why: "CGU's menus show a hot key by highlighting it in the name.",
    bad: &[("corpus/cgu/DATA.CGU, from line 78", "\"ELF\",\"X\"")],
    good: &[("corpus/cgu/DATA.CGU, from line 78", "\"ELF\",\"F\"")],
};

pub(super) static SHARED_HOT_KEY: Rule = Rule {
    name: "shared-hot-key",
    severity: Severity::Warning,
    summary: "Two entries of one menu have the same hot key.",
    why: "The key can choose only one of them. Classes clash only if one race can take both.",
    bad: &[("corpus/cgu/DATA.CGU, from line 233", "\"CLERIC\",\"R\"")],
    good: &[("corpus/cgu/DATA.CGU, from line 233", "\"CLERIC\",\"I\"")],
};

pub(super) static LENIENT_MULTI_CLASS: Rule = Rule {
    name: "lenient-multi-class",
    severity: Severity::Warning,
    summary: "A multi-class allows a score or an alignment that one of its components does not.",
    why: "A character must qualify for each of its classes. `generate` applies the components' minimums too.",
    bad: &[("corpus/cgu/DATA.CGU, from line 300", "12,11,5,5,12,5,3")],
    good: &[("corpus/cgu/DATA.CGU, from line 300", "12,11,5,12,12,5,3")],
};

pub(super) static WRONG_COMPONENTS: Rule = Rule {
    name: "wrong-components",
    severity: Severity::Error,
    summary: "A class's component numbers do not make that class.",
    why: "A single class lists its own number. A multi-class lists two or three of classes 1 to 12, which \
          are compared with the parts of its name.",
    bad: &[("corpus/cgu/DATA.CGU, from line 357", "11,10,0")],
    good: &[("corpus/cgu/DATA.CGU, from line 357", "9,10,0")],
};

pub(super) static UNPLAYABLE_CLASS: Rule = Rule {
    name: "unplayable-class",
    severity: Severity::Error,
    summary: "A class allows no alignment, or needs a score that a race with its flag cannot have.",
    why: "Nobody can take it. Where only one race is shut out, it is a warning.",
    bad: &[("corpus/cgu/DATA.CGU, from line 242", "0,0,0,0,0,0,0,0,0")],
    good: &[("corpus/cgu/DATA.CGU, from line 242", "0,0,0,1,0,0,0,0,0")],
};

pub(super) static LEAST_HIT_POINTS: Rule = Rule {
    name: "least-hit-points",
    severity: Severity::Warning,
    summary: "A class's least hit points are more than its dice can roll.",
    why: "Every character then starts with the same number.",
    bad: &[("corpus/cgu/DATA.CGU, from line 220", "17")],
    good: &[("corpus/cgu/DATA.CGU, from line 220", "16")],
};

pub(super) static UNEVEN_EXPERIENCE: Rule = Rule {
    name: "uneven-experience",
    severity: Severity::Warning,
    summary: "An experience table changes its step at a high level.",
    why: "From level 13 on, every sound table without a cap rises by a constant step, so a change is a \
          typing slip. The last five levels set the step.",
    bad: &[("corpus/cgu/DATA.CGU, from line 391", "600001,900001,1200001,1550001,1800001")],
    good: &[("corpus/cgu/DATA.CGU, from line 391", "600001,900001,1200001,1500001,1800001")],
};

pub(super) static UNREACHABLE_LEVEL: Rule = Rule {
    name: "unreachable-level",
    severity: Severity::Warning,
    summary: "Several levels need the same experience, and the table then rises again.",
    why: "A character passes them all at once. Equal values at the end of a table are a level cap, and are \
          fine.",
    bad: &[("corpus/cgu/DATA.CGU, from line 368", "1,2001,2001,8001,18001")],
    good: &[("corpus/cgu/DATA.CGU, from line 368", "1,2001,2002,8001,18001")],
};

pub(super) static MISPLACED_REMARK: Rule = Rule {
    name: "misplaced-remark",
    severity: Severity::Warning,
    summary: "A remark names another class than the one whose row it is on.",
    why: "Either the remark or the row is in the wrong place.",
    bad: &[("corpus/cgu/DATA.CGU, from line 403", "1,1501,3001,6001,13001   druid")],
    good: &[("corpus/cgu/DATA.CGU, from line 403", "1,1501,3001,6001,13001   cleric")],
};

pub(super) static RECORD_LAYOUT: Rule = Rule {
    name: "record-layout",
    severity: Severity::Note,
    summary: "A character file does not have the usual records of 267 bytes.",
    why: "The manual allows eight layouts, and lorec says which other one it chose. Records of any other \
          length are a warning, and are read up to the hit points. A file without recognisable records is an \
          error. No byte is lost in any case.",
    bad: &[("CHRCTRS.CGU", "Not a character file")],
    good: &[("CHRCTRS.CGU", "")],
};

pub(super) static PARTIAL_RECORD: Rule = Rule {
    name: "partial-record",
    severity: Severity::Error,
    summary: "A character file ends in the middle of a record.",
    why: "The file was cut short, or something was appended to it. A final Ctrl-Z is fine.",
    bad: &[("corpus/cgu/CHRCTRS.CGU, from byte 1602", "Brann")],
    good: &[("corpus/cgu/CHRCTRS.CGU, from byte 1602", "\x1A")],
};

pub(super) static TOO_MANY_RECORDS: Rule = Rule {
    name: "too-many-records",
    severity: Severity::Warning,
    summary: "A character file has more than 128 records.",
    why: "CGU and its companion programs never look at the rest.",
    bad: &[],
    good: &[],
};

pub(super) static FIELD_OUT_OF_RANGE: Rule = Rule {
    name: "field-out-of-range",
    severity: Severity::Error,
    summary: "A field of a character holds a number that CGU's editor would not give it.",
    why: "A race, class or other choice that is past the end of its list is an error. A quantity is a \
          warning.",
    bad: &[("corpus/cgu/CHRCTRS.CGU, from byte 73", "\x08")],
    good: &[("corpus/cgu/CHRCTRS.CGU, from byte 73", "\x02")],
};

pub(super) static MALFORMED_STAMP: Rule = Rule {
    name: "malformed-stamp",
    severity: Severity::Warning,
    summary: "A character's time or date of creation is not in DOS's form.",
    why: "CGU writes it for every character, so the record is damaged or is being read in the wrong layout.",
    bad: &[("corpus/cgu/CHRCTRS.CGU, from byte 40", "7.05 pm ")],
    good: &[("corpus/cgu/CHRCTRS.CGU, from byte 40", "19:05:00")],
};

pub(super) static INCONSISTENT_CLASSES: Rule = Rule {
    name: "inconsistent-classes",
    severity: Severity::Warning,
    summary: "A character's classes, levels and type letter disagree.",
    why: "One class goes with `S`, and several go with `M` or `D`. Each class has a level.",
    bad: &[("corpus/cgu/CHRCTRS.CGU, from byte 206", "M")],
    good: &[("corpus/cgu/CHRCTRS.CGU, from byte 206", "S")],
};

pub(super) static IRREGULAR_CHARACTER: Rule = Rule {
    name: "irregular-character",
    severity: Severity::Note,
    summary: "A character's race, class, level and alignment break the tables beside it.",
    why: "CGU's editor allows this, so it may well be meant.",
    bad: &[("corpus/cgu/CHRCTRS.CGU, from byte 77", "\x05")],
    good: &[("corpus/cgu/CHRCTRS.CGU, from byte 77", "\x04")],
};

pub(super) static SQUEEZED_FILE: Rule = Rule {
    name: "squeezed-file",
    severity: Severity::Warning,
    summary: "`RACE.PRN` or `CLASS.PRN` seems to be in CGU's squeezed form.",
    why: "That form is undocumented, so the file is carried as bytes. The ASCII form may have no byte above \
          127, and any such byte is taken as the sign.",
    bad: &[("corpus/cgu/RACE.PRN, from line 2", "HUMAN\u{84}folk")],
    good: &[("corpus/cgu/RACE.PRN, from line 2", "HUMAN    folk")],
};

pub(super) static DESCRIPTION_NUMBER: Rule = Rule {
    name: "description-number",
    severity: Severity::Error,
    summary: "A `~` marker has a number that no race or class has, or one that was used before.",
    why: "Races run from 1 to 7 and classes from 1 to 13. A repeated number is a warning.",
    bad: &[("corpus/cgu/RACE.PRN, from line 1", "~8")],
    good: &[("corpus/cgu/RACE.PRN, from line 1", "~ 01")],
};

pub(super) static MISSING_DESCRIPTION: Rule = Rule {
    name: "missing-description",
    severity: Severity::Warning,
    summary: "A race or a class has no entry.",
    why: "Its sheets are printed without a text. A marker counts only in the first column.",
    bad: &[("corpus/cgu/RACE.PRN, from line 5", " ~2")],
    good: &[("corpus/cgu/RACE.PRN, from line 5", "~2 Half-elves")],
};

pub(super) static TEXT_BEFORE_MARKER: Rule = Rule {
    name: "text-before-marker",
    severity: Severity::Warning,
    summary: "Text stands before the first `~` marker.",
    why: "It belongs to no entry.",
    bad: &[("corpus/cgu/RACE.PRN, from line 1", "Races\n~1")],
    good: &[("corpus/cgu/RACE.PRN, from line 1", "\n~1")],
};
