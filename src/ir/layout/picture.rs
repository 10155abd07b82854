//! How a number was spelt, without its digits: `+.500` has the picture `+.###`.

use crate::ir::Decimal;

/// The length of the number at the start of `text`, with its sign and any blanks after the sign.
pub(super) fn number_length(text: &str) -> Option<usize> {
    let unsigned = text.strip_prefix(['+', '-']).map_or(text, |rest| rest.trim_start_matches([' ', '\t']));
    let after_whole = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = after_whole
        .strip_prefix('.')
        .map_or(after_whole, |f| f.trim_start_matches(|c: char| c.is_ascii_digit()));
    let has_digit = unsigned[..unsigned.len() - rest.len()].bytes().any(|byte| byte.is_ascii_digit());
    has_digit.then_some(text.len() - rest.len())
}

pub(super) fn picture_of(written: &str) -> String {
    let (before, fraction) = written.split_at(written.find('.').unwrap_or(written.len()));
    let (sign, whole) = before.split_at(before.find(|c: char| c.is_ascii_digit()).unwrap_or(before.len()));
    // Only leading zeros make the width of the whole part a matter of layout.
    let width = if whole.starts_with('0') { whole.len() } else { whole.len().min(1) };
    format!("{sign}{}{}", "#".repeat(width), fraction.replace(|c: char| c.is_ascii_digit(), "#"))
}

/// `None` if `picture` is not one.
pub(super) fn spell(value: Decimal, picture: &str) -> Option<String> {
    let (sign, rest) = picture.split_at(usize::from(picture.starts_with(['+', '-'])));
    let (blanks, digits) = rest.split_at(rest.find(['#', '.'])?);
    let (whole_picture, fraction_picture) = digits.split_once('.').unwrap_or((digits, ""));
    if !whole_picture.bytes().chain(fraction_picture.bytes()).all(|byte| byte == b'#') {
        return None;
    }
    let sign = match sign {
        _ if value.value() < 0.0 => "-",
        "-" if value.value() > 0.0 => "+",
        _ => sign,
    };
    let plain = value.value().abs().to_string();
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let whole = whole.trim_start_matches('0');
    let point = if digits.contains('.') || !fraction.is_empty() { "." } else { "" };
    let zeros = |picture: &str, present: &str| "0".repeat(picture.len().saturating_sub(present.len()));
    Some(
        [
            sign,
            blanks,
            &zeros(whole_picture, whole),
            whole,
            point,
            fraction,
            &zeros(fraction_picture, fraction),
        ]
        .concat(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_spells_its_number_again() {
        for written in ["+7", "-0", "007", ".51", "2.0000", "5.", "- 3", "120.50"] {
            let value = Decimal::parse(&written.replace(' ', "")).unwrap();
            assert_eq!(number_length(&format!("{written};")), Some(written.len()));
            assert_eq!(spell(value, &picture_of(written)).as_deref(), Some(written));
        }
    }

    #[test]
    fn a_picture_never_drops_digits_or_pads_a_shorter_number() {
        assert_eq!(
            spell(Decimal::parse("-3.125").unwrap(), &picture_of("+120.5")).as_deref(),
            Some("-3.125")
        );
    }
}
