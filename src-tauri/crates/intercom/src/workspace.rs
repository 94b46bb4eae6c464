//! The requests that read a workspace.

use std::sync::Arc;

use counterfoil_facts::text::shorten;
use counterfoil_facts::{Code, Result, Time};
use counterfoil_helpdesk::{Api, Call, Changes, Dated, Kind, Outcome, Vendor, if_there};
use counterfoil_ports::{Bearer, provider_url};
use serde_json::json;
use tokio::sync::OnceCell;
use url::Url;

use crate::settings::{Region, Settings};
use crate::wire::{self, Contact, Conversation, Id, List, Me, Search, Tag};

static INTERCOM: Vendor = Vendor {
    name: "Intercom",
    headers: &[("intercom-version", "2.16")],
    complaint: wire::complaint,
};

const READ_ADMINS: &str = "an app of this region, with the permission \"Read admins\"";
const READ_TAGS: &str = "the permission \"Read tags\"";
const READ_CONVERSATIONS: &str = "the permission \"Read conversations\"";
const READ_CONTACTS: &str = "the permission \"Read and list users and companies\"";

/// Whose the token is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The teammate in whose name replies are written.
    pub admin_id: String,
    pub app_id: String,
    pub region: Option<Region>,
}

pub struct Workspace {
    pub api: Api,
    tag: Option<String>,
    app_id: Option<String>,
    me: OnceCell<Identity>,
}

impl Workspace {
    pub fn new(settings: &Settings, bearer: Arc<dyn Bearer>, proxy: Option<&Url>) -> Result<Self> {
        let base = provider_url("The Intercom address", settings.url.trim())?;
        Ok(Self {
            api: Api::new(&INTERCOM, base, bearer, proxy)?,
            tag: settings.tag.clone(),
            app_id: settings.app_id.clone(),
            me: OnceCell::new(),
        })
    }

    pub async fn me(&self) -> Outcome<&Identity> {
        self.me.get_or_try_init(|| self.identify()).await
    }

    async fn identify(&self) -> Outcome<Identity> {
        let me = self.api.read::<Me>(&Call::get(&["me"], READ_ADMINS)).await?.body;
        if self.app_id.as_ref().is_some_and(|id| *id != me.app.id_code) {
            return Err(Kind::NotSent(Code::WrongAccount)
                .because("This token is for another Intercom workspace than the channel's."));
        }
        if me.has_inbox_seat == Some(false) {
            return Err(Kind::Forbidden
                .because("The Intercom teammate who owns the app needs a seat in the inbox."));
        }
        let region = me.app.region.and_then(|name| name.parse().ok());
        Ok(Identity { admin_id: me.id.0, app_id: me.app.id_code, region })
    }

    /// Whether the Messenger makes a user prove who they are. It can be turned off at any time.
    pub async fn verifies_users(&self) -> Outcome<bool> {
        let me = self.api.read::<Me>(&Call::get(&["me"], READ_ADMINS)).await?.body;
        Ok(me.app.identity_verification == Some(true))
    }

    pub async fn search(&self, from: Time, page: Option<&str>) -> Outcome<Changes> {
        self.me().await?;
        let mut query =
            json!({"field": "updated_at", "operator": ">", "value": from.seconds() - 1});
        if let Some(name) = &self.tag {
            let tagged =
                json!({"field": "tag_ids", "operator": "=", "value": self.tag(name).await?});
            query = json!({"operator": "AND", "value": [query, tagged]});
        }
        let mut body = json!({"query": query, "pagination": {"per_page": 150}});
        if let Some(page) = page {
            body["pagination"]["starting_after"] = page.into();
        }
        let call = Call::post(&["conversations", "search"], body, READ_CONVERSATIONS);
        let Dated { body, at, .. } = self.api.read::<Search>(&call).await?;
        let found = body.conversations.into_iter();
        Ok(Changes {
            tickets: found.map(|it| (it.id.0, Time::from_seconds(it.updated_at))).collect(),
            next: body.pages["next"]["starting_after"].as_str().map(Into::into),
            at,
        })
    }

    /// Its id is looked up each time, since a tag that is made again has another.
    async fn tag(&self, name: &str) -> Outcome<String> {
        let tags = self.api.read::<List<Tag>>(&Call::get(&["tags"], READ_TAGS)).await?.body.items;
        let exact = tags.iter().find(|tag| tag.name == name);
        let alike =
            || tags.iter().find(|tag| tag.name.to_lowercase() == name.trim().to_lowercase());
        exact.or_else(alike).map(|tag| tag.id.0.clone()).ok_or_else(|| {
            Kind::Missing.because(format!("Intercom has no tag named {:?}.", shorten(name, 60)))
        })
    }

    pub async fn conversation(&self, number: &str) -> Outcome<Dated<Conversation>> {
        let call = Call::get(&["conversations", number], READ_CONVERSATIONS);
        self.api.read(&call.with("display_as", Some("plaintext"))).await
    }

    /// One that was deleted or merged away has no address.
    pub async fn contact(&self, id: &Id) -> Outcome<Contact> {
        let answer = self.api.read(&Call::get(&["contacts", &id.0], READ_CONTACTS)).await;
        Ok(if_there(answer)?.map(|answer| answer.body).unwrap_or_default())
    }
}
