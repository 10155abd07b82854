//! The files of a rule's examples.

/// An example of one file, with a PCC that lists it under `$tag`. No core rules are at hand.
macro_rules! listed {
    ($tag:literal, $text:literal) => {
        &[("fen.pcc", concat!($tag, ":fen.lst\n")), ("fen.lst", $text)]
    };
}

macro_rules! gear {
    ($text:literal) => {
        $crate::formats::pcgen::rules::examples::listed!("EQUIPMENT", $text)
    };
}

/// An example of a complete campaign, which has a stat and a file of equipment.
macro_rules! complete {
    ($text:literal) => {
        $crate::formats::pcgen::rules::examples::complete!("EQUIPMENT:fen.lst\n", $text)
    };
    ($listing:literal, $text:literal $(, $name:literal => $more:literal)*) => {
        &[
            ("fen.pcc", concat!("GAMEMODE:Fen\nSTAT:stats.lst\n", $listing)),
            ("stats.lst", "Brawn\tKEY:STR\n"),
            ("fen.lst", $text),
            $(($name, $more),)*
        ]
    };
}

/// The same with a file of another kind.
macro_rules! complete_with {
    ($tag:literal, $text:literal) => {
        &[
            ("fen.pcc", concat!("GAMEMODE:Fen\nSTAT:stats.lst\n", $tag, ":fen.lst\n")),
            ("stats.lst", "Brawn\tKEY:STR\n"),
            ("fen.lst", $text),
        ]
    };
}

/// An example with its game mode, and all that PCGen needs of a game.
macro_rules! whole {
    ($tag:literal, $text:literal $(, $condition:literal)?) => {
        &[
            (
                "fen.pcc",
                concat!(
                    "CAMPAIGN:Fen Tales\nGAMEMODE:Fen\nDATACONTROL:controls.lst\nSTAT:stats.lst\nSIZE:sizes.lst\nRACE:races.lst\n",
                    $tag,
                    ":fen.lst",
                    $($condition,)?
                    "\n"
                ),
            ),
            ("controls.lst", "DEFAULTVARIABLEVALUE:ORDEREDPAIR|0,0\n"),
            ("stats.lst", "Brawn\tKEY:STR\tSORTKEY:1\n"),
            ("sizes.lst", "Medium\tKEY:M\tSIZENUM:1\tISDEFAULTSIZE:YES\n"),
            ("races.lst", "Nobody\tGROUP:UNSELECTED\n"),
            ("system/gameModes/Fen/miscinfo.lst", "ALLOWEDMODES:Fen\nDIESIZES:MIN=4,6,MAX=8\n"),
            ("system/gameModes/Fen/codeControl.lst", "EDR:Resistance\n"),
            ("system/gameModes/Fen/level.lst", "#\n"),
            ("system/gameModes/Fen/rules.lst", "#\n"),
            ("system/gameModes/Fen/statsandchecks.lst", "#\n"),
            ("fen.lst", $text),
        ]
    };
}

pub(crate) use {complete, complete_with, gear, listed, whole};
