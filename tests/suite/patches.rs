//! `--diff` writes a patch that makes the same change as the command.

use std::process::Command;

use crate::support::*;

#[test]
fn a_patch_applies_to_any_bytes() {
    let text = "GURPS data file (this MUST be the first line!)\ntype skill\ncategory Zero\u{200B}width\n\
                Caf\u{E9}\u{A0}Rowing;P/E;DX-4\nB\u{1B}ell;p/e;DX-4\nLast;P/E;DX-4";
    let plain = text.replace('\u{200B}', "").replace(['\u{A0}', '\u{E9}'], "e");
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, Vec<u8>); 6] = [
        ("plain.dta", text.into()),
        ("with a mark.dta", format!("\u{FEFF}{text}\n").replace('\n', "\r\n").into()),
        ("old\u{200B}mac.dta", plain.replace('\n', "\r").into()),
        ("end.dta", format!("{plain}\n\x1A").into()),
        ("dos.dta", [plain.as_bytes(), b"\nCaf\x82\xFF;P/E;DX-4\n"].concat()),
        ("wide.dta", utf16),
    ];
    for (file, bytes) in files {
        for (diff, change) in [
            (&["fmt", "--diff"][..], &["fmt"][..]),
            (&["check", "--diff", "--unsafe-fixes"], &["check", "--fix", "--unsafe-fixes"]),
        ] {
            let [patched, changed] = [(); 2].map(|()| folder_with(&[(file, &bytes)]));
            let patch = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&patch, command(patched.path(), diff).output().unwrap().stdout).unwrap();
            let mut git = Command::new("git");
            git.args(["-c", "core.autocrlf=false", "apply", "-p0"]).arg(patch.path());
            let applied = git.current_dir(patched.path()).output().unwrap();
            assert!(
                applied.status.success(),
                "{file} {diff:?}: {}",
                String::from_utf8_lossy(&applied.stderr)
            );
            command(changed.path(), change).output().unwrap();
            assert!(tree(patched.path()) == tree(changed.path()), "{file} {diff:?}");
        }
    }
}
