//! What came back, or why nothing did.

use counterfoil_facts::Time;
use counterfoil_ports::why_no_connection;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::RequestBuilder;
use reqwest::header::HeaderMap;

const MAX_BODY: usize = 16 << 20;

/// An answer that arrived whole.
pub struct Answer {
    pub status: u16,
    pub body: Vec<u8>,
    headers: HeaderMap,
}

impl Answer {
    pub async fn to(request: RequestBuilder) -> Result<Self, Broken> {
        let mut response = request.send().await?;
        let headers = std::mem::take(response.headers_mut());
        let mut answer = Self { status: response.status().as_u16(), body: Vec::new(), headers };
        while let Some(chunk) = response.chunk().await? {
            if answer.body.len() + chunk.len() > MAX_BODY {
                return Err(Broken::TooLarge);
            }
            answer.body.extend_from_slice(&chunk);
        }
        Ok(answer)
    }

    pub fn text(&self, header: &str) -> Option<&str> {
        Some(self.headers.get(header)?.to_str().ok()?.trim())
    }

    pub fn number(&self, header: &str) -> Option<i64> {
        self.text(header)?.parse().ok()
    }

    /// The time by the server's clock.
    pub fn date(&self) -> Option<Time> {
        let date = self.headers.get("date")?;
        DateTimeParser::new().parse_timestamp(date).ok().map(Time::from)
    }
}

/// No whole answer arrived. reqwest's own error is dropped, since it holds the URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Broken {
    /// The request never left. With the cause.
    NoConnection(&'static str),
    TimedOut,
    CutOff,
    TooLarge,
}

impl Broken {
    pub fn sentence(self, server: &str) -> String {
        match self {
            Self::NoConnection(why) => format!("No connection to {server} could be made: {why}."),
            Self::TimedOut => format!("{server} did not answer in time."),
            Self::CutOff => format!("The connection to {server} broke before its answer ended."),
            Self::TooLarge => {
                format!("{server}'s answer passed the limit of {} MiB.", MAX_BODY >> 20)
            }
        }
    }
}

impl From<reqwest::Error> for Broken {
    fn from(error: reqwest::Error) -> Self {
        match error {
            error if error.is_builder() => {
                Self::NoConnection("the token holds a character that cannot be sent")
            }
            error if error.is_connect() => Self::NoConnection(why_no_connection(&error)),
            error if error.is_timeout() => Self::TimedOut,
            _ => Self::CutOff,
        }
    }
}
