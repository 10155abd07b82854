//! The rules. Their examples change one place in `corpus/pokegame`.

use crate::diagnostic::{Rule, Severity};

pub(super) const RULES: &[&Rule] = &[
    &WRONG_VERSION,
    &LOWER_CASE_KEYWORD,
    &UNKNOWN_LINE,
    &UNCLOSED_BLOCK,
    &MISMATCHED_BLOCK,
    &UNOPENED_BLOCK,
    &OPENER_IN_TEXT,
    &MISSING_KEY,
    &REPEATED_KEY,
    &MISPLACED_KEY,
    &KEYS_OUT_OF_ORDER,
    &MALFORMED_NUMBERS,
    &COUNT_MISMATCH,
    &MISNUMBERED_ENTRY,
    &REPEATED_EVENT_NUMBER,
    &UNDOCUMENTED_VALUE,
    &PLANNED_FEATURE,
    &UNLIKELY_MONSTER,
    &IRREGULAR_TEAM,
    &MISSING_FINAL_COMMA,
    &UNKNOWN_TILE,
    &REWRAPPED_ROWS,
    &INVALID_FLAG,
    &INEFFECTIVE_FLAG,
    &UNKNOWN_IMAGE,
    &STEP_AFTER_TELEPORT,
    &SHARED_PROJECT_FOLDER,
    &MISSING_GAME_FILE,
    &PATH_LEAVES_PROJECT,
    &WRONG_KIND_OF_FILE,
    &POSITION_OFF_MAP,
    &UNREADABLE_BITMAP,
    &TILE_STRIP_SIZE,
    &SPRITE_SIZE,
    &IMPOSSIBLE_CHECK,
    &ENDLESS_ITEM,
    &UNREACHABLE_EVENT,
    &UNREACHABLE_MAP,
];

pub(super) static WRONG_VERSION: Rule = Rule {
    name: "wrong-version",
    severity: Severity::Warning,
    summary: "A file does not begin with version 1.",
    why: "Every file begins with its version. The documentation never spells that line out, so `1`, \
          `VERSION 1` and the like are accepted too.",
    bad: &[("corpus/pokegame/reed/project.txt, from line 1", "VERSION=2")],
    good: &[("corpus/pokegame/reed/project.txt, from line 1", "1")],
};

pub(super) static LOWER_CASE_KEYWORD: Rule = Rule {
    name: "lower-case-keyword",
    severity: Severity::Warning,
    summary: "A keyword is not in upper case.",
    why: "The documentation shows only upper case, and the engine may compare exactly. A file gets one \
          warning for all of them.",
    bad: &[("corpus/pokegame/reed/project.txt, from line 4", "startx=3")],
    good: &[("corpus/pokegame/reed/project.txt, from line 4", "STARTX=3")],
};

pub(super) static UNKNOWN_LINE: Rule = Rule {
    name: "unknown-line",
    severity: Severity::Warning,
    summary: "A line is neither a key, a block nor numbers.",
    why: "The format has no comments. It is an error where the line stands for a key that is required.",
    bad: &[("corpus/pokegame/reed/hut.map, from line 9", "END MAP\n; the hut")],
    good: &[("corpus/pokegame/reed/hut.map, from line 9", "END MAP\n")],
};

pub(super) static UNCLOSED_BLOCK: Rule = Rule {
    name: "unclosed-block",
    severity: Severity::Error,
    summary: "A block has no closer.",
    why: "The engine reads on into whatever follows. Inside a text block, that is shown to the player.",
    bad: &[("corpus/pokegame/reed/marsh.map, from line 16", "")],
    good: &[("corpus/pokegame/reed/marsh.map, from line 16", "END DAY")],
};

pub(super) static MISMATCHED_BLOCK: Rule = Rule {
    name: "mismatched-block",
    severity: Severity::Error,
    summary: "A block is closed under another name.",
    why: "Each opener has its own closer.",
    bad: &[("corpus/pokegame/reed/marsh.map, from line 16", "END NIGHT")],
    good: &[("corpus/pokegame/reed/marsh.map, from line 16", "END DAY")],
};

pub(super) static UNOPENED_BLOCK: Rule = Rule {
    name: "unopened-block",
    severity: Severity::Error,
    summary: "A block has no opener.",
    why: "Its contents are read as if the opener were there.",
    bad: &[("corpus/pokegame/reed/marsh.arr, from line 6", "")],
    good: &[("corpus/pokegame/reed/marsh.arr, from line 6", "BEGIN BLOCKSTRUCT")],
};

pub(super) static OPENER_IN_TEXT: Rule = Rule {
    name: "opener-in-text",
    severity: Severity::Note,
    summary: "A text holds a `START TEXT` line.",
    why: "Text may hold any line, but this one usually means that `END TEXT` was forgotten above it.",
    bad: &[("corpus/pokegame/reed/hut.evt, from line 51", "START TEXT STANDARD")],
    good: &[("corpus/pokegame/reed/hut.evt, from line 51", "START HERE")],
};

pub(super) static MISSING_KEY: Rule = Rule {
    name: "missing-key",
    severity: Severity::Error,
    summary: "A line or a block is missing, or has no value.",
    why: "The engine reads its lines in sequence. It is a warning for those that the documentation leaves \
          in doubt: `URL`, `DESCRIPTION`, `CREATOR`, `ENGINE`, `STARTPKMN`, `MOVING`, `MOVECHANCE`, an \
          event's `FLAG`, and wild tables unless the density is 0.",
    bad: &[("corpus/pokegame/reed/project.txt, from line 5", "")],
    good: &[("corpus/pokegame/reed/project.txt, from line 5", "STARTY=4")],
};

pub(super) static REPEATED_KEY: Rule = Rule {
    name: "repeated-key",
    severity: Severity::Error,
    summary: "A key or a block stands twice.",
    why: "Only the steps of a script may repeat.",
    bad: &[("corpus/pokegame/reed/project.txt, from line 9", "FACING=1\nEND PROJECT")],
    good: &[("corpus/pokegame/reed/project.txt, from line 9", "END PROJECT")],
};

pub(super) static MISPLACED_KEY: Rule = Rule {
    name: "misplaced-key",
    severity: Severity::Error,
    summary: "A line belongs in another block, or to another type of event or sprite.",
    why: "The engine expects something else there.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 11", "SPRITETYPE=1")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 11", "SPRITETYPE=2")],
};

pub(super) static KEYS_OUT_OF_ORDER: Rule = Rule {
    name: "keys-out-of-order",
    severity: Severity::Warning,
    summary: "Lines are not in the documented order.",
    why: "The engine probably reads them in sequence. Only the steps of a script may come in any order.",
    bad: &[("corpus/pokegame/reed/marsh.arr, from line 4", "BLOCKWIDTH=31\nBLOCKHEIGHT=31")],
    good: &[("corpus/pokegame/reed/marsh.arr, from line 4", "BLOCKHEIGHT=31\nBLOCKWIDTH=31")],
};

pub(super) static MALFORMED_NUMBERS: Rule = Rule {
    name: "malformed-numbers",
    severity: Severity::Error,
    summary: "A number, or a list of them, cannot be read.",
    why: "Commas or blanks separate numbers, which may be decimal or begin with `0x`. The braces of a C \
          array must go.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 71", "GIVEITEM=1;1")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 71", "GIVEITEM=1 1")],
};

pub(super) static COUNT_MISMATCH: Rule = Rule {
    name: "count-mismatch",
    severity: Severity::Error,
    summary: "A declared count differs from what follows.",
    why: "The engine reads exactly as many projects, tiles, images, events, rows, columns and pairs as it \
          expects.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 6", "EVENTCOUNT=5")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 6", "EVENTCOUNT=4")],
};

pub(super) static MISNUMBERED_ENTRY: Rule = Rule {
    name: "misnumbered-entry",
    severity: Severity::Error,
    summary: "Projects, tiles or images are not numbered in order.",
    why: "Tiles count from 0 and images from 1. Projects may count from either.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 5", "EVENTIMAGE3=chest.bmp")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 5", "EVENTIMAGE2=chest.bmp")],
};

pub(super) static REPEATED_EVENT_NUMBER: Rule = Rule {
    name: "repeated-event-number",
    severity: Severity::Note,
    summary: "Two events in a file have one number.",
    why: "The number is undocumented, so it may not matter.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 24", "EVENT=1")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 24", "EVENT=20")],
};

pub(super) static UNDOCUMENTED_VALUE: Rule = Rule {
    name: "undocumented-value",
    severity: Severity::Error,
    summary: "A value is outside its documented range.",
    why: "The engine has no case for it.",
    bad: &[("corpus/pokegame/reed/project.txt, from line 7", "ENGINE=6")],
    good: &[("corpus/pokegame/reed/project.txt, from line 7", "ENGINE=5")],
};

pub(super) static PLANNED_FEATURE: Rule = Rule {
    name: "planned-feature",
    severity: Severity::Warning,
    summary: "An event uses something that was only planned.",
    why: "These are trigger 2, moving 2, and sprite types above 2.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 14", "TRIGGER=2")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 14", "TRIGGER=1")],
};

pub(super) static UNLIKELY_MONSTER: Rule = Rule {
    name: "unlikely-monster",
    severity: Severity::Warning,
    summary: "A species is not from 1 to 251, or a level not from 1 to 100.",
    why: "Those are the limits of the games that the engine imitates. `0,0` is accepted where the density \
          is 0.",
    bad: &[("corpus/pokegame/reed/marsh.map, from line 9", "252,3,")],
    good: &[("corpus/pokegame/reed/marsh.map, from line 9", "251,100,")],
};

pub(super) static IRREGULAR_TEAM: Rule = Rule {
    name: "irregular-team",
    severity: Severity::Warning,
    summary: "A trainer's team is empty, or has a gap or half a pair.",
    why: "Zeros are only for filling out the end of the line.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 53", "TRAINERMON=129,5,0,0,60,6,0,0,0,0,0,0")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 53", "TRAINERMON=129,5,60,6,0,0,0,0,0,0,0,0")],
};

pub(super) static MISSING_FINAL_COMMA: Rule = Rule {
    name: "missing-final-comma",
    severity: Severity::Error,
    summary: "A tile line or a row does not end with a comma.",
    why: "The documentation demands one on every line, the last too.",
    bad: &[("corpus/pokegame/reed/hut.arr, from line 23", "5,5,6,5,5")],
    good: &[("corpus/pokegame/reed/hut.arr, from line 23", "5,5,6,5,5,")],
};

pub(super) static UNKNOWN_TILE: Rule = Rule {
    name: "unknown-tile",
    severity: Severity::Error,
    summary: "A row uses a tile that does not exist.",
    why: "Tiles count from 0. Each wrong number is reported where it is first used.",
    bad: &[("corpus/pokegame/reed/hut.arr, from line 21", "5,7,8,7,5,")],
    good: &[("corpus/pokegame/reed/hut.arr, from line 21", "5,7,7,7,5,")],
};

pub(super) static REWRAPPED_ROWS: Rule = Rule {
    name: "rewrapped-rows",
    severity: Severity::Note,
    summary: "A map's rows are not one on each line.",
    why: "The total is right, so the map can be read. Check that `MAPARRAYY` and `MAPARRAYX` are not \
          swapped.",
    bad: &[("corpus/pokegame/reed/hut.arr, from line 20", "5,5,5,5,5,5,7,7,7,5,\n")],
    good: &[("corpus/pokegame/reed/hut.arr, from line 20", "5,5,5,5,5,")],
};

pub(super) static INVALID_FLAG: Rule = Rule {
    name: "invalid-flag",
    severity: Severity::Error,
    summary: "A flag is out of range, or 258 is used to set one.",
    why: "A flag is a group from 0 to 254, a bit from 0 to 31, and 0 or 1; or 255 to 258, a counter from 0 \
          to 512, and a number. 258 only checks.",
    bad: &[("corpus/pokegame/reed/hut.evt, from line 54", "SETFLAG=258,1,1")],
    good: &[("corpus/pokegame/reed/hut.evt, from line 54", "SETFLAG=256,1,1")],
};

pub(super) static INEFFECTIVE_FLAG: Rule = Rule {
    name: "ineffective-flag",
    severity: Severity::Warning,
    summary: "A trainer's or a gift's flag is not made true by setting it.",
    why: "One triplet is both checked and set. With 256 or 257 the set does not satisfy the check, so the \
          battle or the gift repeats.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 48", "TRNRFLAG=256,9,1")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 48", "TRNRFLAG=255,9,1")],
};

pub(super) static UNKNOWN_IMAGE: Rule = Rule {
    name: "unknown-image",
    severity: Severity::Error,
    summary: "An event uses an image that its file does not list.",
    why: "Images count from 1.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 66", "IMAGEID=3")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 66", "IMAGEID=1")],
};

pub(super) static STEP_AFTER_TELEPORT: Rule = Rule {
    name: "step-after-teleport",
    severity: Severity::Note,
    summary: "A script goes on after a teleport.",
    why: "The map's events are replaced at that point, so the rest may never run.",
    bad: &[(
        "corpus/pokegame/reed/hut.evt, from line 55",
        "START TELEPORT\nTELEPMAP=marsh.map\nTELEPX=3\nTELEPY=3\nREST",
    )],
    good: &[(
        "corpus/pokegame/reed/hut.evt, from line 55",
        "REST\nSTART TELEPORT\nTELEPMAP=marsh.map\nTELEPX=3\nTELEPY=3",
    )],
};

pub(super) static SHARED_PROJECT_FOLDER: Rule = Rule {
    name: "shared-project-folder",
    severity: Severity::Error,
    summary: "Two projects have one folder.",
    why: "Each project needs its own `PROJECTDIR`.",
    bad: &[(
        "corpus/pokegame/gameindex.txt, from line 2",
        "INDEXCOUNT=2\nINDEX=1\nNAME=A\nDESCRIPTION=a\nCREATOR=a\nPROJECTDIR=reed\nPROJECTDATA=project.txt\nURL=a\nEND INDEX\nINDEX=2\nNAME=B\nDESCRIPTION=b\nCREATOR=b\nPROJECTDIR=REED\nPROJECTDATA=project.txt\nURL=b\nEND INDEX",
    )],
    good: &[("corpus/pokegame/gameindex.txt, from line 2", "INDEXCOUNT=1")],
};

pub(super) static MISSING_GAME_FILE: Rule = Rule {
    name: "missing-game-file",
    severity: Severity::Error,
    summary: "A file or folder that a Pokégame project names does not exist.",
    why: "Paths start from the project's folder, in any letter case and with either slash. It is a warning \
          for the player's `sprites.bmp`, and a note in a file that is checked without its project.",
    bad: &[("corpus/pokegame/reed/hut.map, from line 4", "MAPARRAY=hut.ar")],
    good: &[("corpus/pokegame/reed/hut.map, from line 4", "MAPARRAY=.\\HUT.ARR")],
};

pub(super) static PATH_LEAVES_PROJECT: Rule = Rule {
    name: "path-leaves-project",
    severity: Severity::Error,
    summary: "A path is absolute, or climbs out of the project.",
    why: "The game would not run on another machine. lorec does not follow it.",
    bad: &[("corpus/pokegame/reed/hut.arr, from line 3", "TILES=C:\\art\\tiles.bmp")],
    good: &[("corpus/pokegame/reed/hut.arr, from line 3", "TILES=tiles.bmp")],
};

pub(super) static WRONG_KIND_OF_FILE: Rule = Rule {
    name: "wrong-kind-of-file",
    severity: Severity::Error,
    summary: "A key names another kind of file than it needs.",
    why: "Map files and map arrays both open with `BEGIN MAP`, and are easily confused.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 33", "TELEPMAP=hut.arr")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 33", "TELEPMAP=hut.map")],
};

pub(super) static POSITION_OFF_MAP: Rule = Rule {
    name: "position-off-map",
    severity: Severity::Error,
    summary: "The start, an event or a teleport lies outside its map.",
    why: "Columns and rows count from 0.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 34", "TELEPX=5")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 34", "TELEPX=3")],
};

pub(super) static UNREADABLE_BITMAP: Rule = Rule {
    name: "unreadable-bitmap",
    severity: Severity::Error,
    summary: "An image is not a whole BMP file.",
    why: "The engine reads only Windows bitmaps.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 5", "EVENTIMAGE2=hut.map")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 5", "EVENTIMAGE2=chest.bmp")],
};

pub(super) static TILE_STRIP_SIZE: Rule = Rule {
    name: "tile-strip-size",
    severity: Severity::Error,
    summary: "A tile bitmap is too small for its tiles.",
    why: "It holds every tile in one row, without gaps. Spare area is a note.",
    bad: &[("corpus/pokegame/reed/hut.arr, from line 5", "BLOCKWIDTH=32")],
    good: &[("corpus/pokegame/reed/hut.arr, from line 5", "BLOCKWIDTH=31")],
};

pub(super) static SPRITE_SIZE: Rule = Rule {
    name: "sprite-size",
    severity: Severity::Error,
    summary: "A sprite bitmap lacks frames, or is no whole number of them.",
    why: "Frames are 31 pixels wide, and the first is unused. Four directions take 5 frames. It is a \
          warning if a walker has fewer than 9, or the player 9 to 25 of 26, and a note for 32-pixel \
          frames.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 4", "EVENTIMAGE1=chest.bmp")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 4", "EVENTIMAGE1=sprites.bmp")],
};

pub(super) static IMPOSSIBLE_CHECK: Rule = Rule {
    name: "impossible-check",
    severity: Severity::Warning,
    summary: "An event waits for a flag that nothing can make true.",
    why: "Every flag starts at 0, so the event never appears. This is judged only when every file of the \
          project could be read.",
    bad: &[("corpus/pokegame/reed/hut.evt, from line 23", "FLAG=1,1,1")],
    good: &[("corpus/pokegame/reed/hut.evt, from line 23", "FLAG=2,0,1")],
};

pub(super) static ENDLESS_ITEM: Rule = Rule {
    name: "endless-item",
    severity: Severity::Warning,
    summary: "An item can be picked up for ever.",
    why: "Its `SETFLAG` must make its own `FLAG` false. For a script, which may be meant to repeat, it is \
          a note.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 64", "FLAG=1,1,0")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 64", "FLAG=1,0,0")],
};

pub(super) static UNREACHABLE_EVENT: Rule = Rule {
    name: "unreachable-event",
    severity: Severity::Note,
    summary: "The player cannot get to an event.",
    why: "lorec walks the project from its start, with every move learnt, and takes a tile's four numbers \
          for walls on its edges. That reading is not certain.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 62", "EVENTX=11\nEVENTY=0")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 62", "EVENTX=11\nEVENTY=1")],
};

pub(super) static UNREACHABLE_MAP: Rule = Rule {
    name: "unreachable-map",
    severity: Severity::Note,
    summary: "No teleport leads from the start to a map.",
    why: "A project has no list of its maps, so the game never loads this one.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 33", "TELEPMAP=marsh.map")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 33", "TELEPMAP=hut.map")],
};
