//! The files that the rules' examples are made of.

/// An example of one data file, below its header line.
macro_rules! data {
    (@text $($text:expr),+) => {
        concat!("GURPS data file (this MUST be the first line!)\n", $($text),+)
    };
    ($($text:expr),+) => {
        &[("GUILD.DTA", data!(@text $($text),+))]
    };
}

/// The text of a sound genre file that lists `$files`.
macro_rules! genre {
    ($files:literal) => {
        concat!("2\nGuild\nTrades of a river town\n\n3\n2\n4\n20\n20\n", $files, "\n")
    };
}

/// An example of a character, with a data file for its genre.
macro_rules! character {
    ($text:literal) => {
        character!($text, "category Boats\n Rowing; P/A\n Racing; P/H; ; Rowing@12\ntype advantage\n category Body\n Grit; 5/5; 2 levels\n")
    };
    ($text:literal, $data:literal) => {
        &[
            ("GUILD.DTA", data!(@text "type skill\n ", $data)),
            ("hero.toml", concat!("genre = \"GUILD.DTA\"\n", $text)),
        ]
    };
}

pub(crate) use {character, data, genre};

pub(crate) const EMPTY_DATA: (&str, &str) = ("GUILD.DTA", data!(@text ""));
