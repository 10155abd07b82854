use serde_json::Value;

use crate::ir::Decimal;

/// What reading a value builds. Checking builds `()`, and so allocates nothing.
pub(crate) trait Tree: Sized {
    fn text(text: &str) -> Self;
    fn number(number: Decimal) -> Self;
    fn boolean(boolean: bool) -> Self;
    fn list(items: Vec<Self>) -> Self;
    fn record() -> Self;
    fn with(self, key: &'static str, value: Self) -> Self;
}

impl Tree for () {
    fn text(_: &str) {}

    fn number(_: Decimal) {}

    fn boolean(_: bool) {}

    fn list(_: Vec<Self>) {}

    fn record() {}

    fn with(self, _: &'static str, (): Self) {}
}

impl Tree for Value {
    fn text(text: &str) -> Self {
        text.into()
    }

    fn number(number: Decimal) -> Self {
        serde_json::to_value(number).unwrap_or_default()
    }

    fn boolean(boolean: bool) -> Self {
        boolean.into()
    }

    fn list(items: Vec<Self>) -> Self {
        items.into()
    }

    fn record() -> Self {
        Self::Object(serde_json::Map::new())
    }

    fn with(mut self, key: &'static str, value: Self) -> Self {
        self.as_object_mut().map(|members| members.insert(key.to_owned(), value));
        self
    }
}
