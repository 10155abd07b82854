//! The example project, under a new name.

macro_rules! example {
    ($($name:literal),+) => {
        [$(($name, include_bytes!(concat!("../../../corpus/pokegame/reed/", $name)).as_slice())),+]
    };
}

/// `None` if Windows-1252 cannot hold the name.
pub(crate) fn files(name: &str) -> Option<Vec<(String, Vec<u8>)>> {
    let folder: String =
        name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase();
    let (folder, encoding) = (if folder.is_empty() { "game" } else { &folder }, super::TEXT.native);
    let index = encoding.decode(include_bytes!("../../../corpus/pokegame/gameindex.txt"))?;
    let index = index.replace("PROJECTDIR=reed", &format!("PROJECTDIR={folder}")).replace("Reed Marsh", name);
    let project = example![
        "project.txt",
        "marsh.map",
        "marsh.arr",
        "marsh.evt",
        "hut.map",
        "hut.arr",
        "hut.evt",
        "tiles.bmp",
        "sprites.bmp",
        "warden.bmp",
        "chest.bmp"
    ];
    let project = project.map(|(file, bytes)| (format!("{folder}/{file}"), bytes.to_vec()));
    Some([(super::INDEX_FILE.to_owned(), encoding.encode(&index)?)].into_iter().chain(project).collect())
}
