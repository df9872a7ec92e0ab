//! Reads macOS's reply to `KERN_PROCARGS2`. It stands apart so that its tests run on any system.

/// The reply holds the number of arguments, the program's path, padding, the arguments and the environment.
pub fn environment(reply: &[u8]) -> Option<Vec<u8>> {
    let (count, strings) = split(reply)?;
    Some(join(strings.skip(count)))
}

pub fn arguments(reply: &[u8]) -> Option<Vec<u8>> {
    let (count, strings) = split(reply)?;
    Some(join(strings.take(count)))
}

fn split(reply: &[u8]) -> Option<(usize, impl Iterator<Item = &[u8]>)> {
    let (count, strings) = reply.split_first_chunk()?;
    let after_path = strings.split(|byte| *byte == 0).skip(1).skip_while(|padding| padding.is_empty());
    Some((u32::from_ne_bytes(*count) as usize, after_path))
}

/// A program that sets its title, as npm does, leaves zeros where its arguments were.
fn join<'a>(strings: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    strings.filter(|string| !string.is_empty()).flat_map(|string| string.iter().copied().chain([0])).collect()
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
    fn a_variable_is_never_taken_for_an_argument() {
        let reply = [&3_u32.to_ne_bytes()[..], b"/bin/node\0\0npm test\0\0\0\0\0KEY=secret\0"].concat();
        assert_eq!(super::arguments(&reply).unwrap(), b"npm test\0");
    }

    #[test]
    fn a_withheld_environment_is_empty() {
        assert_eq!(environment(2, "sleep\0forever\0"), "");
        assert_eq!(super::environment(&[1, 0]), None);
    }
}
