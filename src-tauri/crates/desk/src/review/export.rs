//! Exports, and the key with which this desk signs them.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_review::bundle::{Fingerprint, Header, Signer, Writer};
use counterfoil_review::{CaseJournal, Dates, Format, Sheet};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::files::Partial;
use crate::job::distinct;
use crate::providers::keys;
use crate::{Desk, Session, home, random_hex};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct ExportOrder {
    /// If there are none, every case that was opened on `dates`.
    pub cases: Vec<CaseId>,
    pub dates: Dates,
    pub format: Format,
    pub pseudonymise: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Exported {
    pub file: String,
    pub format: Format,
    pub cases: usize,
    pub pseudonymised: bool,
    pub signed: bool,
    pub signer: Option<Fingerprint>,
    /// Why a bundle is unsigned.
    pub why_unsigned: Option<String>,
}

impl Session {
    /// The file appears whole or not at all, and only its owner can read it.
    pub async fn export(&self, order: &ExportOrder, to: &Path) -> Result<Exported> {
        let (person, desk) = (self.require(Duty::Read).await?.name, &self.desk);
        let ids = desk.chosen(order).await?;
        home::may_replace(desk.home(), to)?;
        let mut file = Partial::noted_in(desk.home(), to)?;
        let (workspace, now) = (desk.workspace().await?, desk.now().await?);
        let origin = format!("Exported by {person} on {}.", now.date());
        let (mut signer, mut why_unsigned) = (None, None);
        let journal = async |id: &CaseId| match order.pseudonymise {
            true => desk.journal(id).await?.pseudonymised(),
            false => desk.journal(id).await,
        };
        if let Some(mut sheet) = Sheet::begin(order.format, &mut file.out, &origin)? {
            for id in &ids {
                sheet.case(&journal(id).await?)?;
            }
            sheet.finish()?;
        } else {
            let key = desk.signer().await.inspect_err(|it| why_unsigned = Some(it.message.clone()));
            signer = key.as_ref().ok().map(Signer::fingerprint);
            let header = Header {
                workspace: workspace.state.id.clone(),
                mode: workspace.state.kind,
                exported_at: now,
                exported_by: person,
                pseudonymised: order.pseudonymise,
                public_key: None,
            };
            let mut bundle = Writer::new(&mut file.out, header, key.ok())?;
            for id in &ids {
                desk.add_to_bundle(&mut bundle, &journal(id).await?).await?;
            }
            bundle.finish()?;
        }
        file.finish()?;
        Ok(Exported {
            file: to.display().to_string(),
            format: order.format,
            cases: ids.len(),
            pseudonymised: order.pseudonymise,
            signed: signer.is_some(),
            signer,
            why_unsigned,
        })
    }

    /// Makes this desk's signing key if it has none yet.
    pub async fn fingerprint(&self) -> Result<Fingerprint> {
        self.require(Duty::Read).await?;
        Ok(self.desk.signer().await?.fingerprint())
    }
}

impl Desk {
    async fn chosen(&self, order: &ExportOrder) -> Result<Vec<CaseId>> {
        let mut ids = distinct(order.cases.clone());
        if ids.is_empty() {
            self.each_summary(order.dates, |summary| ids.push(summary.id)).await?;
        }
        if ids.is_empty() {
            return Err(Code::NotFound.because("No case was opened in that period."));
        }
        Ok(ids)
    }

    async fn add_to_bundle(
        &self,
        bundle: &mut Writer<impl Write>,
        case: &CaseJournal,
    ) -> Result<()> {
        // Read after the case, so that it reaches as far as the case's last decision.
        let news = self.workspace_after(bundle.workspace_seq()).await?;
        bundle.workspace(&news)?;
        for digest in case.documents() {
            if !bundle.holds(digest) {
                bundle.document(self.document(digest).await?.ok_or_else(|| {
                    let id = &case.id;
                    Code::Damaged.because(format!("A document of {id} is missing or changed."))
                })?)?;
            }
        }
        bundle.case(case)
    }

    async fn signer(&self) -> Result<Signer> {
        let (account, turn) = (format!("signing@{}", self.0.id), self.home().join("signing.lock"));
        let secret = keys::in_keyring(account, move |entry| {
            // Two first exports at once would otherwise each make a key.
            let _alone = File::create(turn).and_then(|file| file.lock().map(|()| file));
            match entry.get_password() {
                Err(keyring::Error::NoEntry) => {
                    let secret = [(); 3].map(|()| random_hex(32)).concat();
                    entry.set_password(&secret).map(|()| SecretString::from(secret))
                }
                found => found.map(SecretString::from),
            }
        });
        let secret = secret.await.and_then(|secret| secret.ok_or("lost the key that it was given"));
        secret.map(|secret| Signer::from_secret(secret.expose_secret())).map_err(|state| {
            Code::KeyringUnavailable
                .because(format!("The system keyring, which holds the signing key, {state}."))
        })
    }
}
