//! The models that a key can use.

use counterfoil_domain::run::DriverFailure;
use serde::Deserialize;
use serde_json::Value;

use crate::client::Claude;
use crate::failure::Fault;

const PAGE_SIZE: u32 = 100;
const MAX_PAGES: u32 = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    pub id: String,
    pub name: String,
    /// Whether it takes strict tools and an answer's schema, if the API says.
    pub structured_outputs: Option<bool>,
}

#[derive(Deserialize)]
struct Page {
    data: Vec<Listed>,
    #[serde(default)]
    has_more: bool,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    display_name: Option<String>,
    #[serde(default)]
    capabilities: Value,
}

impl Claude {
    /// The whole list or a failure, never a part of it. It costs no tokens.
    pub async fn models(&self) -> Result<Vec<Model>, DriverFailure> {
        let mut models: Vec<Model> = Vec::new();
        for _ in 0..MAX_PAGES {
            let mut call = self.sdk.get::<Page>("/v1/models").query("limit", PAGE_SIZE);
            if let Some(last) = models.last() {
                call = call.query("after_id", &last.id);
            }
            let page = (call.timeout(self.idle_timeout).await)
                .map_err(|error| self.failure(Fault::Sdk(error.into()), None))?;
            models.extend(page.data.into_iter().map(|listed| Model {
                name: listed.display_name.unwrap_or_else(|| listed.id.clone()),
                id: listed.id,
                structured_outputs:
                    listed.capabilities["structured_outputs"]["supported"].as_bool(),
            }));
            if !page.has_more {
                return Ok(models);
            }
        }
        Err(self.failure(Fault::Broken("the list of models did not end"), None))
    }
}
