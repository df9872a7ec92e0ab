//! Which HTTP requests the route takes.

use std::net::Ipv4Addr;

use serde::Deserialize;

pub const BODY_LIMIT: u32 = 1024 * 1024;

/// Where a request comes from, on a DSH that does not guard a plugin's route itself.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Caller {
    /// The `Host` header. Null when it is missing or names no host.
    pub target: Option<Authority>,
    /// The host and port of the `Origin` header. Empty when it names none.
    pub origin: Option<String>,
    /// The `Sec-Fetch-Site` header.
    pub site: Option<String>,
    /// The hosts that DSH is told to trust, each as it was written and as it was read.
    pub trusted: Vec<(String, Option<Authority>)>,
}

/// As a URL has them.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Authority {
    pub hostname: String,
    /// With the port.
    pub host: String,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadBody {
    #[error("The content type must be application/json.")]
    NotJson,
    #[error("The body is larger than 1 MiB.")]
    TooLarge,
}

impl BadBody {
    pub fn status(&self) -> u32 {
        match self {
            Self::NotJson => 415,
            Self::TooLarge => 413,
        }
    }
}

/// `size` is how much of the body has come so far.
pub fn check_body(content_type: &str, size: u32) -> Result<(), BadBody> {
    // A page of another site can send other types without asking the server first.
    if !content_type.split(';').next().is_some_and(|kind| kind.trim().eq_ignore_ascii_case("application/json")) {
        return Err(BadBody::NotJson);
    }
    if size > BODY_LIMIT { Err(BadBody::TooLarge) } else { Ok(()) }
}

impl Caller {
    pub fn is_admitted(&self) -> bool {
        let Some(target) = &self.target else { return false };
        let is_loopback = matches!(&*target.hostname, "localhost" | "[::1]")
            || target.hostname.parse::<Ipv4Addr>().is_ok_and(|address| address.is_loopback());
        // A trusted host without a port admits every port.
        let admits = |(written, read): &(String, Option<Authority>)| {
            let has_port = written.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
            read.as_ref()
                .is_some_and(|it| if has_port { it.host == target.host } else { it.hostname == target.hostname })
        };
        (is_loopback || self.trusted.iter().any(admits))
            && self.site.as_deref() != Some("cross-site")
            && self.origin.as_ref().is_none_or(|origin| *origin == target.host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn authority(host: &str) -> Option<Authority> {
        Some(Authority { hostname: host.split(':').next()?.into(), host: host.into() })
    }

    fn caller(host: &str, trusted: &[&str]) -> Caller {
        let trusted = trusted.iter().map(|it| (it.to_string(), authority(it))).collect();
        Caller { target: authority(host), origin: None, site: None, trusted }
    }

    #[test]
    fn only_loopback_and_trusted_hosts_are_admitted() {
        assert!(caller("127.0.0.2:3000", &[]).is_admitted() && caller("localhost:3000", &[]).is_admitted());
        assert!(!caller("127.0.0.1.example:3000", &[]).is_admitted());
        assert!(caller("box:3000", &["box"]).is_admitted() && caller("box:3000", &["box:3000"]).is_admitted());
        assert!(!caller("box:3000", &["box:4000", "other"]).is_admitted());
        assert!(!Caller { target: None, ..caller("localhost", &[]) }.is_admitted());
    }

    #[test]
    fn a_page_of_another_origin_is_refused() {
        let from = |origin: &str| Caller { origin: Some(origin.into()), ..caller("localhost:3000", &[]) }.is_admitted();
        assert_eq!([from("localhost:3000"), from("localhost:4000"), from("")], [true, false, false]);
        assert!(!Caller { site: Some("cross-site".into()), ..caller("localhost", &[]) }.is_admitted());
    }

    #[test]
    fn a_body_is_json_of_at_most_one_mebibyte() {
        assert_eq!(check_body("Application/JSON ; charset=utf-8", BODY_LIMIT), Ok(()));
        assert_eq!(check_body("application/json", BODY_LIMIT + 1), Err(BadBody::TooLarge));
        assert_eq!(check_body("text/plain; application/json", 0), Err(BadBody::NotJson));
    }
}
