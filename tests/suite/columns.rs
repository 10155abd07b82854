//! `fmt --align`.

use crate::support::*;

fn formatted(text: &str, config: &str, flags: &[&str]) -> String {
    let listing = "CAMPAIGN:Fen\nGAMEMODE:Fen\nEQUIPMENT:gear.lst\n";
    let folder = folder_with(&[("fen.pcc", listing), ("gear.lst", text), ("lorec.toml", config)]);
    let before = meaning(folder.path());
    lorec_in(folder.path(), &[&["fmt"], flags].concat());
    assert_eq!(meaning(folder.path()), before);
    assert_eq!(lorec_in(folder.path(), &[&["fmt", "--check"], flags].concat()).status, 0);
    std::fs::read_to_string(folder.path().join("gear.lst")).unwrap()
}

#[test]
fn fields_of_one_tag_stand_below_each_other() {
    let plain = "Oar\tCOST:2\tWT:3\r\nEel Trap\tWT:1\r\nÉpée\tTYPE:Goods\tCOST:1000\r\n\r\nNet\tWT:2\r\n";
    let aligned = "Oar\t\t\t\t\t\tCOST:2\t\tWT:3\r\nEel Trap\t\t\t\t\t\t\tWT:1\r\nÉpée\t\tTYPE:Goods\tCOST:1000\r\n\r\nNet\tWT:2\r\n";
    assert_eq!(formatted(plain, "", &["--align=4"]), aligned);
    assert_eq!(formatted(plain, "align = 4\n", &[]), aligned);
    assert_eq!(formatted(aligned, "", &[]), plain);
}

#[test]
fn prose_does_not_widen_its_column() {
    let prose = "long ".repeat(20);
    let text = format!("Oar\tDESC:{prose}end\tWT:3\nNet\tDESC:A\tWT:1\n");
    assert_eq!(formatted(&text, "", &["--align"]), text);
}
