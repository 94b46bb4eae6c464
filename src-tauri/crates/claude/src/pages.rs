//! The walk through one of the API's lists.

use anthropic::Error;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::client::Claude;

const PAGE_SIZE: u32 = 100;
const MAX_PAGES: u32 = 100;

#[derive(Deserialize)]
pub(crate) struct Page<T> {
    pub data: Vec<T>,
    pub has_more: Option<bool>,
}

/// Everything up to the first page that `is_last`. `None` if no page was.
pub(crate) async fn list<T: DeserializeOwned>(
    claude: &Claude,
    path: &str,
    id: fn(&T) -> &str,
    is_last: impl Fn(&Page<T>) -> bool,
) -> Result<Option<Vec<T>>, Error> {
    let mut items = Vec::new();
    for _ in 0..MAX_PAGES {
        let mut call = claude.sdk.get::<Page<T>>(path).query("limit", PAGE_SIZE);
        if let Some(last) = items.last() {
            call = call.query("after_id", id(last));
        }
        let page = call.timeout(claude.idle_timeout).await?;
        let ended = is_last(&page);
        items.extend(page.data);
        if ended {
            return Ok(Some(items));
        }
    }
    Ok(None)
}
