//! Words as people type them.

use unicode_normalization::UnicodeNormalization;

/// Lower case, half-width and trimmed.
pub fn fold(typed: &str) -> String {
    typed.nfkc().collect::<String>().trim().to_lowercase()
}

/// The known word that `typed` most resembles.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(&clip(typed, 40));
    let likeness = |word: &&str| strsim::jaro_winkler(&typed, &word.to_lowercase());
    known.into_iter().filter(|word| likeness(word) > 0.0).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// At most `limit` characters, and how many were left out.
pub fn cut(text: &str, limit: usize) -> (&str, usize) {
    match text.char_indices().nth(limit) {
        Some((end, _)) => (&text[..end], text[end..].chars().count()),
        None => (text, 0),
    }
}

/// One line of at most `limit` characters, with an ellipsis where it was cut.
pub fn clip(text: &str, limit: usize) -> String {
    let mut characters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut line: String = characters.by_ref().take(limit).collect();
    line.extend(characters.next().map(|_| '…'));
    line
}
