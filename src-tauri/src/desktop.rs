//! The clipboard, the file dialogs and the browser. The page may reach them only through these.

use std::fmt::Display;
use std::path::PathBuf;

use counterfoil_app::{Session, backup, eml};
use counterfoil_domain::rules::release::ReleaseOrder;
use counterfoil_facts::payments::{Payment, ProviderKind};
use counterfoil_facts::{CaseId, Code, Error, PaymentId, Result};
use counterfoil_ports::is_loopback;
use tauri::async_runtime::spawn_blocking;
use tauri::{Url, Wry};
use tauri_plugin_clipboard_manager::ClipboardExt;
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};

use crate::runs;
use crate::shell::Shell;

fn failed(what: &str, fault: impl Display) -> Error {
    Code::Io.because(format!("Counterfoil could not {what}: {fault}."))
}

/// `None` if the person cancelled.
pub async fn path_to_open(dialog: FileDialogBuilder<Wry>) -> Option<PathBuf> {
    spawn_blocking(|| dialog.blocking_pick_file()).await.ok()??.into_path().ok()
}

/// `None` if the person cancelled.
pub async fn path_to_save(dialog: FileDialogBuilder<Wry>) -> Option<PathBuf> {
    spawn_blocking(|| dialog.blocking_save_file()).await.ok()??.into_path().ok()
}

/// Empty if the person cancelled.
pub async fn paths_to_open(dialog: FileDialogBuilder<Wry>) -> Vec<PathBuf> {
    let chosen = spawn_blocking(|| dialog.blocking_pick_files()).await.ok().flatten();
    chosen.into_iter().flatten().filter_map(|path| path.into_path().ok()).collect()
}

pub fn file_dialog(shell: &Shell) -> FileDialogBuilder<Wry> {
    shell.app.dialog().file()
}

pub fn copy(shell: &Shell, text: &str) -> Result<()> {
    shell.app.clipboard().write_text(text).map_err(|fault| failed("copy the text", fault))
}

async fn path_for_eml(shell: &Shell, id: &CaseId) -> Result<Option<PathBuf>> {
    shell.session()?;
    let dialog = file_dialog(shell).add_filter("Email", &["eml"]);
    Ok(path_to_save(dialog.set_file_name(format!("{id}.eml"))).await)
}

/// Returns where it was saved, or `None` if the person cancelled.
pub async fn save_eml(shell: &Shell, id: &CaseId) -> Result<Option<String>> {
    let Some(path) = path_for_eml(shell, id).await? else { return Ok(None) };
    eml::save(&shell.session()?, id, &path).await?;
    Ok(Some(path.display().to_string()))
}

/// The file is chosen first, so that closing its dialog releases nothing.
pub async fn release_to_file(
    shell: &Shell,
    id: &CaseId,
    order: ReleaseOrder,
) -> Result<Option<String>> {
    let Some(path) = path_for_eml(shell, id).await? else { return Ok(None) };
    let me = shell.session()?;
    runs::resume_after(shell, &me, id, me.replies.release(id, order).await)?;
    eml::save(&me, id, &path).await.map_err(|error| {
        error.code.because(format!("The reply is on record, but the file was not saved. {error}"))
    })?;
    Ok(Some(path.display().to_string()))
}

/// Returns where it was saved, or `None` if the person cancelled.
pub async fn back_up(shell: &Shell, admin: &Session) -> Result<Option<String>> {
    let name = format!("counterfoil-{}.db", admin.desk.journal().now().await?.date());
    let dialog = file_dialog(shell).set_file_name(name);
    let Some(path) = path_to_save(dialog).await else { return Ok(None) };
    // The system's dialog has already asked about replacing a file.
    backup::back_up_over(admin, &path).await?;
    Ok(Some(path.display().to_string()))
}

/// The address is built from the case's evidence, so the page cannot choose it.
pub async fn open_dashboard(shell: &Shell, id: &CaseId, payment: &PaymentId) -> Result<()> {
    let mut payments = shell.session()?.cases.view(id).await?.payments.into_iter();
    let payment = payments.find(|it| it.payment.id == *payment).map(|it| it.payment);
    let payment = payment.ok_or_else(|| Code::NotFound.because("It is not in this case."))?;
    browse(&page_of(&payment)?)
}

/// Either site shows it only to someone who is signed in to its account.
fn page_of(payment: &Payment) -> Result<Url> {
    let id = payment.id.as_str();
    let intent = payment.intent.as_deref().unwrap_or(id);
    let (site, path) = match (payment.provider, payment.live) {
        (ProviderKind::Stripe, true) => ("https://dashboard.stripe.com/payments", intent),
        (ProviderKind::Stripe, false) => ("https://dashboard.stripe.com/test/payments", intent),
        (ProviderKind::Paypal, true) => ("https://www.paypal.com/activity/payment", id),
        (ProviderKind::Paypal, false) => ("https://www.sandbox.paypal.com/activity/payment", id),
    };
    let mut url = Url::parse(site).map_err(|fault| failed("open the payment's page", fault))?;
    if let Ok(mut segments) = url.path_segments_mut() {
        segments.push(path);
    }
    Ok(url)
}

/// The address is the case's own, so the page cannot choose it.
pub async fn open_ticket(me: &Session, id: &CaseId) -> Result<()> {
    let link = me.cases.view(id).await?.ticket.and_then(|ticket| ticket.url);
    let link = link.ok_or_else(|| Code::NotFound.because("This case has no ticket to open."))?;
    browse(&Url::parse(&link).map_err(|fault| failed("open the ticket", fault))?)
}

pub fn browse(url: &Url) -> Result<()> {
    if !is_a_web_page(url) {
        return Err(Code::InvalidInput.because("Only an https address is opened in the browser."));
    }
    tauri_plugin_opener::open_url(url, None::<&str>)
        .map_err(|fault| failed("open the browser", fault))
}

/// Any other scheme could start a program.
fn is_a_web_page(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

#[test]
fn only_https_and_this_computer_are_opened() {
    let opens = |address: &str| is_a_web_page(&Url::parse(address).unwrap());
    assert!(opens("https://shop.example/tickets/7") && opens("http://127.0.0.1:8080/7"));
    assert!(!opens("http://shop.example/7") && !opens("file:///7") && !opens("ssh://localhost/7"));
}

#[cfg(test)]
mod tests {
    use counterfoil_facts::Time;
    use counterfoil_facts::money::{Currency, Money};
    use counterfoil_facts::payments::{Payment, PaymentStatus, ProviderKind};

    #[test]
    fn a_payment_opens_at_its_own_provider_in_its_own_mode() {
        let page = |provider, live, id: &str| {
            let money = Money::new(100, Currency::USD);
            let plain = Payment::new(id.into(), PaymentStatus::Settled, money, Time::default());
            let payment = Payment { provider, live, intent: Some("pi_1".into()), ..plain };
            super::page_of(&payment).unwrap().to_string()
        };
        let (stripe, paypal) = (ProviderKind::Stripe, ProviderKind::Paypal);
        assert_eq!(page(stripe, false, "ch_1"), "https://dashboard.stripe.com/test/payments/pi_1");
        assert_eq!(page(paypal, true, "8MC5"), "https://www.paypal.com/activity/payment/8MC5");
        assert_eq!(
            page(paypal, false, "../?x"),
            "https://www.sandbox.paypal.com/activity/payment/..%2F%3Fx"
        );
    }
}
