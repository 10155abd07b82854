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
    ($listing:literal, $text:literal) => {
        &[
            ("fen.pcc", concat!("GAMEMODE:Fen\nSTAT:stats.lst\n", $listing)),
            ("stats.lst", "Brawn\tKEY:STR\n"),
            ("fen.lst", $text),
        ]
    };
}

pub(crate) use {complete, gear, listed};
