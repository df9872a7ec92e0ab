//! Branch names from text that a model or a person wrote.

use crate::words;

const NAME_LIMIT: usize = 40;

/// Letters, digits and single hyphens between them, so it is no path and no option. Never empty.
pub fn name_from(wish: &str, prefix: &str) -> String {
    let wish = words::fold(words::cut(wish, 500).0);
    let wish = wish.strip_prefix(&prefix.to_lowercase()).unwrap_or(&wish);
    let parts: Vec<_> = wish.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
    let name = words::cut(&parts.join("-"), NAME_LIMIT).0.trim_end_matches('-').to_string();
    match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
        _ if name.is_empty() => "task".into(),
        // Windows has no folders of these names, and to a Git that ignores case the last one is HEAD.
        "con" | "prn" | "aux" | "nul" | "com" | "lpt" | "head" => name + "-task",
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wish_keeps_its_words() {
        for (wish, name) in [
            ("Add retry to the HTTP client", "add-retry-to-the-http-client"),
            ("task/fix-login", "fix-login"),
            ("../../etc/passwd", "etc-passwd"),
            ("--upload-pack=touch x", "upload-pack-touch-x"),
            ("修复　登录", "修复-登录"),
            ("COM1", "com1-task"),
            ("@{-}", "task"),
        ] {
            assert_eq!(name_from(wish, "task/"), name);
        }
    }

    #[test]
    fn no_wish_makes_a_path_or_an_option() {
        let pieces = ["..", "/", "\\", "-", "--", ".lock", "a", "É", "／", "．", "\0", "\n", " ", "@{", "~", ":", "中"];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let wish: String = (0..random.usize(..60)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let name = name_from(&wish, "");
            assert!(name.split('-').all(|part| !part.is_empty() && part.chars().all(char::is_alphanumeric)), "{name}");
            assert!(name.chars().count() <= NAME_LIMIT, "{name}");
        }
    }
}
