//! Puts values back into a layout.

use super::{Pieces, Value, picture};

/// `None` if the layout is malformed or has the wrong number of holes.
pub(crate) fn fill(layout: &str, pieces: &Pieces) -> Option<String> {
    let mut values = pieces.values();
    let mut text = String::with_capacity(layout.len() * 2);
    // What is left of a value whose beginning went into a hole like `{:5}`.
    let mut unfinished: Option<std::vec::IntoIter<char>> = None;
    let mut rest = layout;
    while let Some(brace) = rest.find(['{', '}']) {
        text.push_str(&rest[..brace]);
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text.push_str(&rest[..1]);
            rest = &rest[2..];
            continue;
        }
        let style;
        (style, rest) = rest.strip_prefix('{')?.split_once('}')?;
        if let Some(count) = style.strip_prefix(':') {
            if unfinished.is_none() {
                unfinished = Some(values.next()?.canonical().chars().collect::<Vec<_>>().into_iter());
            }
            text.extend(unfinished.as_mut()?.take(count.parse().ok()?));
        } else if let Some(remainder) = unfinished.take() {
            text.extend(remainder);
        } else {
            write_styled(values.next()?, style, &mut text)?;
        }
    }
    text.push_str(rest);
    (values.next().is_none() && unfinished.is_none()).then_some(text)
}

fn write_styled(value: &Value, style: &str, text: &mut String) -> Option<()> {
    match (style, value) {
        ("", _) => value.write(text),
        ("_", _) => {}
        ("initial", Value::Keyword(keyword)) => text.extend(keyword.chars().next()),
        ("lower", Value::Keyword(keyword)) => text.push_str(&keyword.to_ascii_lowercase()),
        ("upper", Value::Keyword(keyword)) => text.push_str(&keyword.to_ascii_uppercase()),
        (_, Value::Number { value, .. }) => text.push_str(&picture::spell(*value, style)?),
        (_, Value::Text(_) | Value::Keyword(_)) => return None,
    }
    Some(())
}
