//! Where a provider's key may be sent.

use counterfoil_facts::{Code, Result};
use url::{Host, Url};

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        None => false,
    }
}

/// `key` names the setting in an error, which never repeats the address.
pub fn provider_url(key: &str, address: &str) -> Result<Url> {
    let refuse = |why: &str| Code::InvalidInput.because(format!("{key} {why}."));
    let url =
        Url::parse(address).map_err(|fault| refuse(&format!("is not an address ({fault})")))?;
    if !(url.scheme() == "https" || url.scheme() == "http" && is_loopback(&url)) {
        return Err(refuse(
            "has to be HTTPS, or HTTP on this machine, because the key is sent to it",
        ));
    }
    let extras = [url.password(), url.query(), url.fragment()];
    if !url.username().is_empty() || extras.iter().any(Option::is_some) {
        return Err(refuse("may not hold a user, a password or a query"));
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::provider_url;

    #[test]
    fn a_key_goes_only_over_https_or_loopback() {
        for good in [
            "https://api.example.com",
            "http://127.0.0.1:9",
            "http://[::1]:9/",
            "http://localhost:9",
        ] {
            assert!(provider_url("k", good).is_ok(), "{good}");
        }
        for bad in [
            "http://api.example.com",
            "http://127.0.0.1.example.com",
            "http://localhost@example.com",
            "https://user:pw@example.com",
            "ftp://127.0.0.1",
            "example.com",
        ] {
            assert!(provider_url("k", bad).is_err(), "{bad}");
        }
    }
}
