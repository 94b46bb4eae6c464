//! How a desk reaches the providers, and why it could not.

use std::error::Error;

use counterfoil_facts::{Code, Result};
use url::Url;

pub const PROXY_SETTING: &str = "network.proxy";

/// By the words of the HTTP client's errors, which have no types to tell them apart.
const CAUSES: [(&str, &str); 8] = [
    (
        "proxy authorization required",
        "the proxy asks for a sign-in. Give a name and password in the HTTPS_PROXY variable. NTLM \
         and Kerberos are not supported, so such a proxy has to let this address through",
    ),
    (
        "tunnel error: failed to create",
        "the proxy cannot be reached. Check network.proxy, or else the system's proxy",
    ),
    ("tunnel error", "the proxy refused the connection. Ask for this address to be let through"),
    (
        "certificate expired",
        "its certificate has expired, by this computer's clock. Check the date and time",
    ),
    (
        "not valid yet",
        "its certificate is not valid yet, by this computer's clock. Check the date and time",
    ),
    (
        "certificate",
        "its certificate is not trusted. If a proxy inspects this network, add the company's \
         authority to the system's certificates",
    ),
    (
        "dns error",
        "its name could not be looked up. Check the network. If it needs a proxy, set \
         network.proxy: automatic configuration (PAC) is not read",
    ),
    ("refused", "the connection was refused"),
];
const NO_ANSWER: &str = "nothing answered. Check the network. If it needs a proxy, set \
                         network.proxy: automatic configuration (PAC) is not read";

/// Reads `http://proxy.example:3128`, or the same without its scheme.
pub fn proxy_url(typed: &str) -> Result<Url> {
    let refuse = |why: &str| Code::InvalidInput.because(format!("{PROXY_SETTING} {why}."));
    let whole = if typed.contains("://") { typed.to_owned() } else { format!("http://{typed}") };
    let url = Url::parse(&whole).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| refuse("is not an address such as http://proxy.example:3128"))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(refuse(
            "is kept in a file, so it takes no name or password. Give those in the HTTPS_PROXY \
             variable, and leave this empty",
        ));
    }
    if url.path() != "/" || url.query().is_some() {
        return Err(refuse(
            "takes a proxy's host and port. Automatic configuration (PAC) is not read: the file's \
             PROXY line names them",
        ));
    }
    Ok(url)
}

/// The cause and the remedy, in our own words, since the error's can hold an address.
pub fn why_no_connection(error: &(dyn Error + 'static)) -> &'static str {
    let causes = std::iter::successors(error.source(), |cause| (*cause).source());
    let said =
        causes.map(|cause| cause.to_string().to_lowercase()).filter(|it| !it.contains("://"));
    let said = said.collect::<Vec<_>>().join("\n");
    CAUSES.iter().find(|(words, _)| said.contains(words)).map_or(NO_ANSWER, |(_, cause)| cause)
}
