//! A small campaign to start from.

const FILES: [(&str, &str); 3] = [
    ("{STEM}.pcc", include_str!("../../../corpus/starters/campaign/campaign.template")),
    ("{STEM}_abilities.lst", include_str!("../../../corpus/starters/campaign/abilities.template")),
    ("{STEM}_equipment.lst", include_str!("../../../corpus/starters/campaign/equipment.template")),
];

pub(crate) fn files(name: &str) -> Vec<(String, Vec<u8>)> {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = Some(Vec::from_iter(words).join("_").to_ascii_lowercase()).filter(|stem| !stem.is_empty());
    let fill =
        |text: &str| text.replace("{STEM}", stem.as_deref().unwrap_or("campaign")).replace("{NAME}", name);
    FILES.iter().map(|(path, text)| (fill(path), fill(text).into())).collect()
}
