//! The models that a key can use.

use anthropic::Error;
use anthropic::call::encode_path_segment;
use counterfoil_domain::case::Message;
use counterfoil_domain::events::{DriverFailure, Prompt};
use counterfoil_ports::TurnRequest;
use serde::Deserialize;
use serde_json::Value;

use crate::client::Claude;
use crate::fault::Fault;
use crate::{failure, pages, stream};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedModel {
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

impl From<Listed> for ListedModel {
    fn from(Listed { id, display_name, capabilities }: Listed) -> Self {
        let structured_outputs = capabilities["structured_outputs"]["supported"].as_bool();
        Self { name: display_name.unwrap_or_else(|| id.clone()), id, structured_outputs }
    }
}

/// The whole list or a failure, never a part of it. It costs no tokens.
pub async fn models(claude: &Claude) -> Result<Vec<ListedModel>, DriverFailure> {
    let listed = pages::list::<Listed>(
        claude,
        "/v1/models",
        |it| &it.id,
        |page| page.has_more != Some(true),
    );
    let fault = match listed.await {
        Ok(Some(listed)) => return Ok(listed.into_iter().map(ListedModel::from).collect()),
        Ok(None) => Fault::Broken("the list of models did not end"),
        Err(error) => Fault::Sdk(error),
    };
    Err(failure::failure(claude, fault, None))
}

/// The list has no aliases, such as `claude-haiku-4-5`. `None` if the key has no such model.
pub async fn model(claude: &Claude, name: &str) -> Result<Option<ListedModel>, DriverFailure> {
    let Ok(segment) = encode_path_segment(name) else { return Ok(None) };
    let call = claude.sdk.get::<Listed>(&format!("/v1/models/{segment}"));
    match call.timeout(claude.idle_timeout).await.map_err(Error::from) {
        Ok(listed) => Ok(Some(listed.into())),
        Err(Error::Api(error)) if error.status().as_u16() == 404 => Ok(None),
        Err(error) => Err(failure::failure(claude, Fault::Sdk(error), None)),
    }
}

/// Proves that the model takes the tools and the answer's schema, for a few tokens of output.
pub async fn try_out(claude: &Claude, model: &str, prompt: &Prompt) -> Result<(), DriverFailure> {
    let hello = Message::Host("This is a check of the connection. There is no case.".into());
    stream::turn(claude, TurnRequest { model, prompt, history: &[hello], max_tokens: 16 })
        .await
        .map(drop)
}
