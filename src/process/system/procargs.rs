//! Reads macOS's reply to `KERN_PROCARGS2`. It stands apart so that its tests run on any system.

/// The reply holds the number of arguments, the program's path, padding, the arguments and the environment.
pub fn environment(reply: &[u8]) -> Option<Vec<u8>> {
    let (count, strings) = reply.split_first_chunk()?;
    let after_path = strings.split(|byte| *byte == 0).skip(1).skip_while(|padding| padding.is_empty());
    // A program that sets its title, as npm does, leaves zeros where its arguments were.
    let entries = after_path.skip(u32::from_ne_bytes(*count) as usize).filter(|entry| !entry.is_empty());
    Some(entries.flat_map(|entry| entry.iter().copied().chain([0])).collect())
}

#[cfg(test)]
mod tests {
    fn environment(count: u32, strings: &str) -> String {
        let reply = [&count.to_ne_bytes(), "/bin/program\0\0\0\0".as_bytes(), strings.as_bytes()].concat();
        String::from_utf8(super::environment(&reply).unwrap()).unwrap()
    }

    #[test]
    fn an_argument_is_never_taken_for_a_variable() {
        assert_eq!(environment(3, "grep\0\0MARK=other\0A=1\0MARK=own\0"), "A=1\0MARK=own\0");
    }

    #[test]
    fn a_title_does_not_hide_the_environment() {
        assert_eq!(environment(3, "npm test\0\0\0\0\0\0\0\0\0\0\0\0MARK=own\0"), "MARK=own\0");
    }

    #[test]
    fn a_withheld_environment_is_empty() {
        assert_eq!(environment(2, "sleep\0forever\0"), "");
        assert_eq!(super::environment(&[1, 0]), None);
    }
}
