use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::value::Value;
use crate::source::Span;

/// What reading a value builds. Checking builds `()`, and so allocates nothing for the plain lists.
pub(crate) trait Tree: Sized {
    fn leaf(value: impl FnOnce() -> Value) -> Self;
    fn list(items: Vec<Self>) -> Self;
    fn with(self, key: &'static str, value: Self) -> Self;

    fn text(span: Span, source: &str) -> Self {
        Self::leaf(|| Value::Text(Name::new(span, source)))
    }

    fn record() -> Self {
        Self::leaf(|| Value::Record(Vec::new()))
    }
}

impl Tree for () {
    fn leaf(_: impl FnOnce() -> Value) {}
    fn list(_: Vec<Self>) {}
    fn with(self, _: &'static str, (): Self) {}
}

impl Tree for Value {
    fn leaf(value: impl FnOnce() -> Value) -> Self {
        value()
    }

    fn list(items: Vec<Self>) -> Self {
        Self::List(items)
    }

    fn with(mut self, key: &'static str, value: Self) -> Self {
        if let Self::Record(members) = &mut self {
            members.push((key, value));
        }
        self
    }
}
