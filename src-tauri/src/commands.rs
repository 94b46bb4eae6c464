//! Everything that the page may ask for, as one table. Secrets come in, and none goes out.

use std::collections::BTreeMap;

use counterfoil_desk::{
    CaseQuery, Check, Counts, Erasure, ExportOrder, Exported, FilingView, Job, KeyStatus,
    ModelChoice, Progress, ShownReply, TeamView, WaitingWrite, WriteFilter,
};
use counterfoil_domain::batch::BatchView;
use counterfoil_domain::bulk::ReadyReply;
use counterfoil_domain::case::{ReleaseOrder, Target};
use counterfoil_domain::policy::Wish;
use counterfoil_domain::run::Driver;
use counterfoil_domain::view::{CaseRow, CaseView, PaymentView, Step, WriteView};
use counterfoil_domain::workspace::{Provider, Role, Term, WorkspaceKind};
use counterfoil_domain::writes::Amendment;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::CardSearch;
use counterfoil_facts::{BatchId, CaseId, Email, PaymentId, RefundId, Result, WriteId};
use counterfoil_intake::ImportChoices;
use counterfoil_practice as practice;
use counterfoil_reply::Reply;
use counterfoil_review::bundle::BundleView;
use counterfoil_review::{Dates, Queue, QueueFilter, Report, Standing, Transcript};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::imports::{Imported, OfferedFile};
use crate::jobs::{JobView, ReplyFormat};
use crate::labels::{self, Customer};
use crate::shell::Shell;
use crate::status::Status;
use crate::sweeps::SweepView;
use crate::team::Database;

/// It cannot be serialised, so no command can return one.
#[derive(Deserialize, TS)]
struct Secret(#[ts(type = "string")] SecretString);

#[derive(Deserialize, TS)]
struct Day(#[ts(type = "string")] jiff::civil::Date);

/// Sent together, so that the page never draws one without the other.
#[derive(Serialize, TS)]
struct CaseFile {
    view: CaseView,
    steps: Vec<Step>,
}

/// Commands under `signed_in` are refused while the window is locked, and are given the session.
macro_rules! commands {
    (
        anyone($shell:ident) { $($open:ident $open_in:tt -> $open_out:ty = $open_body:expr;)* }
        signed_in($me:ident) { $($name:ident $input:tt -> $out:ty = $body:expr;)* }
    ) => {
        $(commands!(@one $shell $open $open_in $open_out, $open_body);)*
        $(commands!(@one $shell $name $input $out, { let $me = $shell.session()?; $body });)*

        pub fn handler() -> impl Fn(tauri::ipc::Invoke) -> bool + Send + Sync + 'static {
            tauri::generate_handler![$($open,)* $($name,)*]
        }

        #[cfg(test)]
        pub fn describe(all: &mut crate::bindings::Bindings) {
            $(commands!(@describe all $open $open_in $open_out);)*
            $(commands!(@describe all $name $input $out);)*
        }
    };
    (@one $shell:ident $name:ident ($($arg:ident: $ty:ty),*) $out:ty, $body:expr) => {
        #[tauri::command(rename_all = "snake_case")]
        async fn $name($shell: tauri::State<'_, Shell>, $($arg: $ty),*) -> Result<$out> {
            let _ = &$shell;
            let answer = $body;
            Ok(answer)
        }
    };
    (@describe $all:ident $name:ident ($($arg:ident: $ty:ty),*) $out:ty) => {
        let (inputs, output) = ([$((stringify!($arg), $all.name::<$ty>())),*], $all.name::<$out>());
        $all.command(stringify!($name), &inputs, &output);
    };
}

commands! {
    anyone(shell) {
        status() -> Status = shell.status().await?;
        switch_workspace(kind: WorkspaceKind) -> () = shell.switch_to(kind).await?;
        create_live(admin: String, passphrase: Secret) -> () =
            shell.create_live(&admin, passphrase.0).await?;
        create_team(database: Database, name: String, passphrase: Secret) -> () =
            shell.create_team(database, &name, passphrase.0).await?;
        join_team(database: Database, name: String, passphrase: Secret) -> () =
            shell.join_team(database, &name, passphrase.0).await?;
        move_to_team(database: Database, passphrase: Secret) -> () =
            shell.move_to_team(database, passphrase.0).await?;
        sign_in(name: String, passphrase: Option<Secret>) -> () =
            shell.sign_in(&name, passphrase.map(|it| it.0)).await?;
        lock() -> () = shell.lock()?;
        touch() -> () = shell.touch();
        copy(text: String) -> () = shell.copy(&text)?;
        save_eml(id: CaseId) -> Option<String> = shell.save_eml(&id).await?;
        release_to_file(id: CaseId, order: ReleaseOrder) -> Option<String> =
            shell.release_to_file(&id, order).await?;
        open_dashboard(id: CaseId, payment: PaymentId) -> () =
            shell.open_dashboard(&id, &payment).await?;
        run(id: CaseId) -> () = shell.run(id)?;
        choose_bundle() -> Option<BundleView> = shell.choose_bundle().await?;
        given_bundle() -> Option<BundleView> = shell.bundle().open_given().await?;
        close_bundle() -> () = shell.bundle().close().await?;
        bundle_transcript(id: CaseId) -> Transcript =
            shell.bundle().read(move |it| it.transcript(&id)).await?;
        bundle_standing(id: CaseId, seq: u64) -> Standing =
            shell.bundle().read(move |it| it.standing(&id, seq)).await?;
        export(order: ExportOrder) -> Option<Exported> = shell.export(&order).await?;
        withdraw_offer(offer: u32) -> () = shell.withdraw_offer(offer);
        parse_amount(typed: String, currency: Currency) -> i64 =
            Money::parse(&typed, currency)?.amount;
    }
    signed_in(me) {
        cases(query: CaseQuery) -> Vec<CaseRow> = me.cases(&query).await?;
        counts() -> Counts = me.counts().await?;
        case(id: CaseId) -> CaseFile =
            CaseFile { steps: me.steps(&id).await?, view: me.case(&id).await? };
        event(id: CaseId, seq: u64) -> String = format!("{:#}", me.event(&id, seq).await?);
        open_case(email: String, message: String) -> CaseId = {
            let id = me.open_case(&email, &message).await?.id;
            shell.run(id.clone()).map(|()| id)?
        };
        sender_of(message: String) -> Option<Email> = me.sender_of(&message).await?;
        say(id: CaseId, message: String) -> () =
            me.say(&id, &message).await.and_then(|()| shell.run(id))?;
        instruct(id: CaseId, message: String) -> () =
            me.instruct(&id, &message).await.and_then(|()| shell.run(id))?;
        retry(id: CaseId, driver: Option<Driver>) -> () =
            me.retry(&id, driver).await.and_then(|()| shell.run(id))?;
        extend_budget(id: CaseId) -> () = me.extend_budget(&id).await.and_then(|()| shell.run(id))?;
        note(id: CaseId, message: String) -> () = me.note(&id, &message).await?;
        assign(id: CaseId, person: Option<String>) -> () = me.assign(&id, person.as_deref()).await?;
        close(id: CaseId) -> () = me.close(&id).await?;
        reopen(id: CaseId) -> () = me.reopen(&id).await?;
        cancel(id: CaseId) -> () = me.cancel(&id).await?;
        resume(id: CaseId) -> () = me.resume_if_wanted(&id).await?;
        refresh(id: CaseId) -> () = shell.resume_after(&me, &id, me.refresh(&id).await)?;
        readdress(id: CaseId, address: String, verified: String) -> () =
            me.readdress(&id, &address, &verified).await.and_then(|()| shell.run(id))?;
        find_payments(last4: String, amount: String, currency: String, date: Day)
            -> Vec<PaymentView> = {
            let money = Money::parse(&amount, currency.parse()?)?;
            me.find_payments(CardSearch::around(&last4, money, date.0)?).await?
        };
        link(id: CaseId, typed: String, verified: Option<String>) -> () = {
            let linked = me.link(&id, Target::parse(&typed)?, verified.as_deref()).await;
            shell.resume_after(&me, &id, linked)?
        };
        rule_out(id: CaseId, payment: PaymentId) -> () =
            shell.resume_after(&me, &id, me.rule_out(&id, &payment).await)?;
        unlink(id: CaseId, target: Target) -> () =
            shell.resume_after(&me, &id, me.unlink(&id, target).await)?;

        writes(filter: WriteFilter) -> Vec<WriteView> = me.writes(filter).await?;
        propose(id: CaseId, wish: Wish, explanation: String) -> WriteView =
            me.propose(&id, wish, &explanation).await?;
        edit(write: WriteId, amendment: Amendment) -> WriteView = me.edit(&write, amendment).await?;
        approve(write: WriteId, solo_reason: Option<String>) -> WriteView =
            shell.resume(me.clone(), me.approve(&write, solo_reason.as_deref()).await?);
        approve_as(write: WriteId, name: String, passphrase: Option<Secret>) -> WriteView = {
            let second = me.desk().sign_in(&name, passphrase.map(|it| it.0)).await?;
            shell.resume(me, second.approve(&write, None).await?)
        };
        reject(write: WriteId, why: String) -> WriteView =
            shell.resume(me.clone(), me.reject(&write, &why).await?);
        match_refund(write: WriteId, refund: RefundId) -> WriteView =
            shell.resume(me.clone(), me.match_refund(&write, &refund).await?);
        abandon(write: WriteId, why: String) -> WriteView =
            shell.resume(me.clone(), me.abandon(&write, &why).await?);
        take_over(write: WriteId) -> WriteView =
            shell.resume(me.clone(), me.take_over(&write).await?);
        adopt(id: CaseId, refund: RefundId) -> WriteView =
            shell.resume(me.clone(), me.adopt(&id, &refund).await?);
        reconcile() -> Vec<WriteView> = {
            let reconciled = me.reconcile().await?;
            shell.spawn(async move { me.resume_interrupted().await });
            reconciled.trouble.map_or(Ok(reconciled.writes), Err)?
        };

        choose_files() -> () = shell.choose_files(&me).await?;
        offer() -> Option<u32> = shell.offer(&me);
        offered_files() -> Vec<OfferedFile> = shell.offered_files(&me).await?;
        import_files(choices: ImportChoices) -> Imported = shell.import_files(&me, choices).await?;
        import_progress() -> Option<Progress> = shell.import_progress(&me);
        sweep() -> SweepView = shell.sweep(&me).await?;
        start_sweep(since: Day, until: Option<Day>) -> () =
            shell.start_sweep(me, since.0, until.map(|day| day.0))?;
        cancel_sweep() -> () = shell.cancel_sweep(&me);
        open_swept(chosen: Vec<PaymentId>, investigate: bool) -> () =
            shell.open_swept(me, chosen, investigate)?;

        check_reply(id: CaseId, text: String) -> Reply = me.check_reply(&id, &text).await?;
        save_draft(id: CaseId, text: String) -> () = me.save_draft(&id, &text).await?;
        release(id: CaseId, order: ReleaseOrder) -> Reply =
            shell.resume_after(&me, &id, me.release(&id, order).await)?;

        runnable_cases() -> Vec<CaseRow> = me.runnable_cases().await?;
        waiting_writes() -> Vec<WaitingWrite> = me.waiting_writes().await?;
        ready_replies() -> Vec<ReadyReply> = me.ready_replies().await?;
        filing() -> FilingView = me.filing().await?;
        run_many(ids: Vec<CaseId>) -> () = shell.run_many(me, ids)?;
        approve_many(writes: Vec<WriteId>) -> () = shell.approve_many(me, writes)?;
        release_many(replies: Vec<ShownReply>, format: ReplyFormat) -> () =
            shell.release_many(me, replies, format).await?;
        send_batch(ids: Vec<CaseId>) -> () = shell.send_batch(me, ids)?;
        job() -> Option<JobView> = shell.job(&me);
        cancel_job() -> () = shell.cancel_job(&me);
        dismiss_job() -> () = shell.dismiss_job(&me);
        batches() -> Vec<BatchView> = me.batches().await?;
        collect_batch(id: BatchId) -> Option<BatchView> = {
            let job = Job::default();
            let batch = me.collect_batches(vec![id], &job).await?.pop();
            job.progress().refused.pop().map_or(Ok(batch), |refusal| Err(refusal.error))?
        };
        batch_errors(id: BatchId, cases: Vec<CaseId>) -> BTreeMap<CaseId, String> =
            labels::batch_errors(&me, &id, cases).await?;
        customers(ids: Vec<String>) -> BTreeMap<String, Customer> =
            labels::customers(&me, ids).await?;
        cancel_batch(id: BatchId) -> BatchView = me.cancel_batch(&id, &Job::default()).await?;

        review_queue(filter: QueueFilter, limit: u32) -> Queue =
            me.review_queue(filter, Dates::default(), limit).await?;
        search_reviews(search: String, limit: u32) -> Queue =
            me.search_reviews(&search, limit).await?;
        transcript(id: CaseId) -> Transcript = me.transcript(&id).await?;
        standing(id: CaseId, seq: u64) -> Standing = me.standing(&id, seq).await?;
        review(id: CaseId, score: u8, comment: String) -> () =
            me.review(&id, score, Some(&comment)).await?;
        comment_on_step(id: CaseId, seq: u64, text: String) -> () =
            me.comment_on_step(&id, seq, &text).await?;
        report(dates: Dates) -> Report = me.report(dates).await?;

        add_person(name: String, role: Role, passphrase: Option<Secret>) -> () =
            me.add_person(&name, role, passphrase.map(|it| it.0)).await?;
        change_role(name: String, role: Role) -> () = me.change_role(&name, role).await?;
        set_disabled(name: String, disabled: bool) -> () = me.set_disabled(&name, disabled).await?;
        set_passphrase(name: String, passphrase: Secret) -> () =
            me.set_passphrase(&name, passphrase.0).await?;
        change_passphrase(old: Secret, passphrase: Secret) -> () =
            me.change_passphrase(old.0, passphrase.0).await?;
        name_deputy(name: String, term: Option<Term>) -> () = me.name_deputy(&name, term).await?;
        settings() -> BTreeMap<String, String> =
            me.desk().settings().await?.into_iter().map(as_typed).collect();
        set_setting(key: String, value: String) -> () = me.set_setting(&key, &value).await?;
        key_status() -> Vec<KeyStatus> = me.desk().key_status().await?;
        set_key(provider: Provider, key: Secret) -> () = me.set_key(provider, key.0).await?;
        remove_key(provider: Provider) -> () = me.remove_key(provider).await?;
        team() -> Option<TeamView> = me.team().await?;
        bind_account() -> String = me.bind_account().await?;
        models() -> Vec<ModelChoice> = me.desk().models().await?;
        doctor() -> Vec<Check> = me.desk().doctor().await?;
        back_up() -> Option<String> = shell.back_up(&me).await?;
        erasure_of(whose: String) -> Erasure = me.erasure_of(&whose).await?;
        erase(cases: Vec<CaseId>) -> () = me.erase(&cases).await?;
        inject(fault: String) -> () = practice::inject(me.desk().home(), fault.parse()?)?;
        heal() -> () = practice::heal(me.desk().home())?;
    }
}

/// A setting as a person would type it.
fn as_typed((key, value): (String, serde_json::Value)) -> (String, String) {
    let typed = match value {
        serde_json::Value::String(text) => text,
        serde_json::Value::Array(items) => {
            items.iter().filter_map(|item| item.as_str()).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    };
    (key, typed)
}
