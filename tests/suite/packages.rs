//! `.pcz` and `.zip` archives, read in place.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::*;

fn archive<N: AsRef<str>>(files: &[(N, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        writer.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn package() -> Vec<u8> {
    archive(&[
        ("install.lst", "CAMPAIGN:Fen\nDEST:VENDORDATA\n"),
        ("data/fen/fen.pcc", "CAMPAIGN:Fen\nGAMEMODE:Fen\nSTAT:stats.lst\nEQUIPMENT:&/fen/gear.lst\n"),
        ("data\\fen\\stats.lst", "Brawn\tKEY:STR\tSORTKEY:1\n"),
        ("data/fen/gear.lst", "Oar\t\tCOST:2\nNet\tCOTS:1\n"),
    ])
}

#[test]
fn a_package_is_read_as_a_folder() {
    let folder = folder_with(&[("Fen.PCZ", package())]);
    for path in ["Fen.PCZ", "Fen.PCZ/data/fen/fen.pcc"] {
        let mut found = diagnostics(folder.path(), &[path]);
        found.retain(|found| found["severity"] == "error");
        assert!(matches!(&found[..], [only] if only["file"] == "Fen.PCZ/data/fen/gear.lst"), "{found:?}");
    }
    assert!(lorec_in(folder.path(), &["show", "Oar", "Fen.PCZ"]).stdout.contains("COST:2"));
    assert_eq!(diagnostics(folder.path(), &["."]).len(), 0);
}

#[test]
fn a_package_is_never_written() {
    let folder = folder_with(&[("fen.zip", package())]);
    for (args, reason) in [
        (&["fmt", "fen.zip"][..], "unpack it first"),
        (&["rename", "equipment", "Oar", "Pole", "fen.zip"], "unpack it first"),
        (&["convert", "fen.zip", "-o", "fen.zip"], "one of the inputs"),
    ] {
        let refused = lorec_in(folder.path(), args);
        assert!(refused.status == 2 && refused.stderr.contains(reason), "{}", refused.stderr);
    }
    assert_eq!(Vec::from_iter(tree(folder.path()).into_values()), [package()]);
}

/// One file, whose size in the archive's directory is this.
fn stating(size: u32) -> Vec<u8> {
    let mut bytes = archive(&[("a.dice", "3d6\n2d8\n")]);
    let header = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[header + 24..header + 28].copy_from_slice(&size.to_le_bytes());
    bytes
}

#[test]
fn a_broken_or_oversized_package_is_refused() {
    let entries = |count| archive(&Vec::from_iter((0..count).map(|number| (format!("{number}/"), ""))));
    for (bytes, status, reason) in [
        (b"not an archive".to_vec(), 2, "cannot open `a.zip`"),
        (archive(&[("../a.dice", "3d6\n")]), 2, "leads out of it"),
        (entries(20_000), 0, "no files"),
        (entries(20_001), 2, "limit of 20000"),
        (stating((512 << 20) + 1), 2, "limit of 512 MiB"),
        (stating(2), 1, "a.zip/a.dice"),
    ] {
        let output = lorec_in(folder_with(&[("a.zip", bytes)]).path(), &["check", "a.zip"]);
        let said = output.stdout + &output.stderr;
        assert!(output.status == status && said.contains(reason), "{reason}: {said}");
    }
}
