mod cgu_layout;
mod characters;
mod generation;
mod tables;

use crate::diagnostic::{Findings, Reporter};
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::rules;
use crate::formats::cgu::syntax::division::Division;
use crate::source::Source;
use crate::testing::example;

fn file(name: &str) -> Vec<u8> {
    example("cgu").into_iter().find(|(own, _)| own == name).unwrap().1
}

fn data_text() -> String {
    String::from_utf8(file("DATA.CGU")).unwrap()
}

fn data_of(text: &str) -> Data {
    let source = Source::detached("DATA.CGU", text.to_owned()).into();
    let reporter = &mut Reporter { source: &source, findings: &mut Findings::default() };
    let mut data = Data::read(&Division::of(text), reporter);
    rules::check(&mut data, reporter);
    data
}
