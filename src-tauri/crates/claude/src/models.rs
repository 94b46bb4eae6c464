//! The models that a key can use.

use counterfoil_domain::run::DriverFailure;
use serde::Deserialize;
use serde_json::Value;

use crate::client::Claude;
use crate::failure::Fault;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    pub id: String,
    pub name: String,
    /// Whether it takes strict tools and an answer's schema, if the API says.
    pub structured_outputs: Option<bool>,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    display_name: Option<String>,
    #[serde(default)]
    capabilities: Value,
}

impl From<Listed> for Model {
    fn from(Listed { id, display_name, capabilities }: Listed) -> Self {
        let structured_outputs = capabilities["structured_outputs"]["supported"].as_bool();
        Self { name: display_name.unwrap_or_else(|| id.clone()), id, structured_outputs }
    }
}

impl Claude {
    /// The whole list or a failure, never a part of it. It costs no tokens.
    pub async fn models(&self) -> Result<Vec<Model>, DriverFailure> {
        let listed =
            self.list::<Listed>("/v1/models", |it| &it.id, |page| page.has_more != Some(true));
        let fault = match listed.await {
            Ok(Some(listed)) => return Ok(listed.into_iter().map(Model::from).collect()),
            Ok(None) => Fault::Broken("the list of models did not end"),
            Err(error) => Fault::Sdk(error),
        };
        Err(self.failure(fault, None))
    }
}
