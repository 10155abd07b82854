//! A small genre to start from.

use crate::source::Encoding;

const FILES: [(&str, &str); 4] = [
    ("{STEM}.GEN", include_str!("../../../corpus/starters/genre/genre.template")),
    ("{SHORT}_C.DTA", include_str!("../../../corpus/starters/genre/core.template")),
    ("{SHORT}_G.DTA", include_str!("../../../corpus/starters/genre/gear.template")),
    ("hero.toml", include_str!("../../../corpus/starters/genre/hero.template")),
];

/// `None` if code page 437 cannot hold the name.
pub(crate) fn files(name: &str) -> Option<Vec<(String, Vec<u8>)>> {
    let stem: String =
        name.chars().filter(char::is_ascii_alphanumeric).take(8).collect::<String>().to_ascii_uppercase();
    let stem = if stem.is_empty() || super::is_dos_device(&stem) { format!("{stem}GAME") } else { stem };
    let fill = |text: &str| {
        text.replace("{STEM}", &stem)
            .replace("{SHORT}", stem.get(..6).unwrap_or(&stem))
            .replace("{NAME}", name)
    };
    let file = |(path, text): &(&str, &str)| {
        let bytes = if path.ends_with(".toml") {
            fill(text).into()
        } else {
            Encoding::Cp437.encode(&fill(text).replace('\n', "\r\n"))?
        };
        Some((fill(path), bytes))
    };
    FILES.iter().map(file).collect()
}
