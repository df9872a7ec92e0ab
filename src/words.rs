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

/// At most `limit` characters: the start and the end, with an ellipsis between them where it was cut.
pub fn shorten(text: &str, limit: usize) -> String {
    let (_, excess) = cut(text, limit);
    if excess == 0 {
        return text.into();
    }
    let (start, _) = cut(text, limit / 2);
    format!("{start}…{}", text.chars().skip(limit / 2 + excess + 1).collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_full_width_character_and_space_folds() {
        let (wide, narrow): (String, String) = (('！'..='～').collect(), ('!'..='~').collect());
        assert_eq!(super::fold(&wide), narrow.to_lowercase());
        assert_eq!(super::fold("\u{3000}３０\u{3000}Ｍ\u{a0}分钟 É\u{a0}"), "30 m 分钟 é");
    }

    #[test]
    fn the_forms_of_one_character_fold_alike() {
        for (one, other) in [("cafe\u{301}", "Café"), ("ﬁle", "file"), ("ｶﾞｲﾄﾞ", "ガイド"), ("⼩时", "小时")]
        {
            assert_eq!(super::fold(one), super::fold(other), "{one}");
        }
    }
}
