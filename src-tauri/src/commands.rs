//! Everything that the page may ask for, as one table. Secrets come in, and none goes out.

use std::collections::BTreeMap;

use counterfoil_app::accounts::{self, AccountStatus, NewAccount};
use counterfoil_app::channels::{ChannelSource, NewChannel};
use counterfoil_app::doctor::{self, Check};
use counterfoil_app::erasure::{self, Erasure};
use counterfoil_app::export::{ExportOrder, Exported};
use counterfoil_app::filing::{self, FilingView, ShownReply};
use counterfoil_app::team::{self, TeamView};
use counterfoil_app::{KeyStatus, ModelChoice, pasted, people, practice, settings};
use counterfoil_desk::{ChannelStatus, Job, Progress};
use counterfoil_domain::actions::{Amendment, NewWrite};
use counterfoil_domain::batch::BatchView;
use counterfoil_domain::events::{Settlement, Target};
use counterfoil_domain::rules::release::ReleaseOrder;
use counterfoil_domain::rules::sending::SendOrder;
use counterfoil_domain::view::{
    CaseRow, CaseView, DeliveryView, IncidentView, PaymentView, ReadyReply, RemedyView, Step,
    WriteView,
};
use counterfoil_domain::workspace::{Driver, Role, Service, Term, WorkspaceKind};
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::CardSearch;
use counterfoil_facts::{
    AccountName, BatchId, CaseId, ChannelName, Email, Error, PaymentId, RefundId, Result, Subject,
    WriteId,
};
use counterfoil_intake::ImportChoices;
use counterfoil_ports::{CaseQuery, Counts};
use counterfoil_reply::{Language, Reply, Sentence};
use counterfoil_review::bundle::BundleView;
use counterfoil_review::{CaseAtStep, Dates, Queue, QueueFilter, Report, TiedOut, Transcript};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::channels::{self, CaFile};
use crate::guide::{self, Guide};
use crate::imports::{self, Imported, OfferedFile};
use crate::jobs::{self, JobView, ReplyFormat};
use crate::labels::{self, Customer};
use crate::remedies::ShownRemedy;
use crate::shell::Shell;
use crate::status::{self, Status};
use crate::sweeps::{self, SweepView};
use crate::team_setup::{self, Database};
use crate::{closing, desktop, opening, review, runs};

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
        let inputs = [$((stringify!($arg), $all.name::<$ty>())),*];
        let output = $all.name::<$out>();
        $all.command(stringify!($name), &inputs, &output);
    };
}

commands! {
    anyone(shell) {
        status() -> Status = status::status(&shell).await?;
        switch_workspace(kind: WorkspaceKind) -> () = opening::switch_to(&shell, kind).await?;
        create_live(admin: String, passphrase: Secret) -> () =
            opening::create_live(&shell, &admin, passphrase.0).await?;
        create_team(database: Database, name: String, passphrase: Secret) -> () =
            team_setup::create_team(&shell, database, &name, passphrase.0).await?;
        join_team(database: Database, name: String, passphrase: Secret) -> () =
            team_setup::join_team(&shell, database, &name, passphrase.0).await?;
        move_to_team(database: Database, passphrase: Secret) -> () =
            team_setup::move_to_team(&shell, database, passphrase.0).await?;
        sign_in(name: String, passphrase: Option<Secret>) -> () =
            opening::sign_in(&shell, &name, passphrase.map(|it| it.0)).await?;
        lock() -> () = shell.lock()?;
        touch() -> () = shell.touch();
        note_unsaved(any: bool) -> () = closing::note_unsaved(&shell, any);
        close_window() -> () = closing::close_anyway(&shell)?;
        copy(text: String) -> () = desktop::copy(&shell, &text)?;
        save_eml(id: CaseId) -> Option<String> = desktop::save_eml(&shell, &id).await?;
        release_to_file(id: CaseId, order: ReleaseOrder) -> Option<String> =
            desktop::release_to_file(&shell, &id, order).await?;
        open_dashboard(id: CaseId, payment: PaymentId) -> () =
            desktop::open_dashboard(&shell, &id, &payment).await?;
        run(id: CaseId) -> () = runs::run(&shell, id)?;
        choose_bundle() -> Option<BundleView> = review::choose_bundle(&shell).await?;
        given_bundle() -> Option<BundleView> = review::bundle(&shell).open_given().await?;
        close_bundle() -> () = review::bundle(&shell).close().await?;
        bundle_transcript(id: CaseId) -> Transcript =
            review::bundle(&shell).read(move |it| it.transcript(&id)).await?;
        bundle_case_at_step(id: CaseId, seq: u64) -> CaseAtStep =
            review::bundle(&shell).read(move |it| it.case_at_step(&id, seq)).await?;
        export(order: ExportOrder) -> Option<Exported> = review::export(&shell, &order).await?;
        finance_file(dates: Dates) -> Option<TiedOut> = review::finance_file(&shell, dates).await?;
        withdraw_offer(offer: u32) -> () = imports::withdraw_offer(&shell, offer);
        stop_adding_channel() -> () = channels::stop_adding(&shell);
        parse_amount(typed: String, currency: Currency) -> i64 =
            Money::parse(&typed, currency)?.amount;
    }
    signed_in(me) {
        cases(query: CaseQuery) -> Vec<CaseRow> = me.cases.list(&query).await?;
        counts() -> Counts = me.cases.counts().await?;
        case(id: CaseId) -> CaseFile =
            CaseFile { steps: me.cases.steps(&id).await?, view: me.cases.view(&id).await? };
        event(id: CaseId, seq: u64) -> String = format!("{:#}", me.cases.event(&id, seq).await?);
        open_case(email: String, message: String) -> CaseId = {
            let id = pasted::open_case(&me, &email, &message).await?.id;
            runs::run(&shell, id.clone()).map(|()| id)?
        };
        sender_of(message: String) -> Option<Email> = pasted::sender_of(&me, &message).await?;
        say(id: CaseId, message: String) -> () =
            pasted::say(&me, &id, &message).await.and_then(|()| runs::run(&shell, id))?;
        instruct(id: CaseId, message: String) -> () =
            me.handling.instruct(&id, &message).await.and_then(|()| runs::run(&shell, id))?;
        retry(id: CaseId, driver: Option<Driver>) -> () =
            me.handling.retry(&id, driver).await.and_then(|()| runs::run(&shell, id))?;
        choose_language(id: CaseId, language: Language) -> () =
            me.handling.choose_language(&id, language).await.and_then(|()| runs::run(&shell, id))?;
        extend_budget(id: CaseId) -> () = me.handling.extend_budget(&id).await.and_then(|()| runs::run(&shell, id))?;
        note(id: CaseId, message: String) -> () = me.handling.note(&id, &message).await?;
        assign(id: CaseId, person: Option<String>) -> () = me.handling.assign(&id, person.as_deref()).await?;
        close(id: CaseId) -> () = me.handling.close(&id).await?;
        reopen(id: CaseId) -> () = me.handling.reopen(&id).await?;
        cancel(id: CaseId) -> () = me.handling.cancel(&id).await?;
        resume(id: CaseId) -> () = me.runs.resume(&id).await?;
        refresh(id: CaseId) -> () = runs::resume_after(&shell, &me, &id, me.lookups.refresh(&id).await)?;
        readdress(id: CaseId, address: String, verified: String) -> () =
            me.handling.readdress(&id, &address, &verified).await.and_then(|()| runs::run(&shell, id))?;
        find_payments(last4: String, amount: String, currency: String, date: Day)
            -> Vec<PaymentView> = {
            let money = Money::parse(&amount, currency.parse()?)?;
            me.lookups.find_payments(CardSearch::around(&last4, money, date.0)?).await?
        };
        link(id: CaseId, typed: String, verified: Option<String>) -> () = {
            let linked = me.lookups.link(&id, Target::parse(&typed)?, verified.as_deref()).await;
            runs::resume_after(&shell, &me, &id, linked)?
        };
        rule_out(id: CaseId, payment: PaymentId) -> () =
            runs::resume_after(&shell, &me, &id, me.handling.rule_out(&id, &payment).await)?;
        unlink(id: CaseId, target: Target) -> () =
            runs::resume_after(&shell, &me, &id, me.lookups.unlink(&id, target).await)?;

        write_log(search: String, limit: u32) -> Vec<WriteView> = me.writes.search(&search, limit).await?;
        totals(writes: Vec<WriteId>) -> Vec<String> = me.tables.totals(&writes).await?;
        remedy_of(id: CaseId, going: Vec<WriteId>) -> Option<RemedyView> =
            me.approvals.remedy_of_only(&id, &going).await?;
        propose(id: CaseId, write: NewWrite, explanation: String) -> WriteView =
            me.approvals.propose(&id, write, &explanation).await?;
        edit(write: WriteId, amendment: Amendment) -> WriteView = me.approvals.edit(&write, amendment).await?;
        approve(remedy: ShownRemedy, solo_reason: Option<String>) -> Vec<WriteView> = {
            let approved = remedy.approve(&me, solo_reason.as_deref()).await;
            runs::resume_after(&shell, &me, &remedy.case, approved)?
        };
        approve_as(remedy: ShownRemedy, name: String, passphrase: Option<Secret>) -> Vec<WriteView> = {
            let second = people::sign_in(&me.desk, &name, passphrase.map(|it| it.0)).await?;
            runs::resume_after(&shell, &me, &remedy.case, remedy.approve(&second, None).await)?
        };
        reject(remedy: ShownRemedy, why: String) -> () =
            runs::resume_after(&shell, &me, &remedy.case, remedy.reject(&me, &why).await)?;
        keep_subscription(id: CaseId, subscription: Subject, at_period_end: bool) -> RemedyView =
            me.approvals.keep_subscription(&id, subscription, at_period_end).await?;
        match_refund(write: WriteId, refund: RefundId) -> WriteView =
            runs::resume(&shell, me.clone(), me.approvals.match_refund(&write, &refund).await?);
        abandon(write: WriteId, why: String) -> WriteView =
            runs::resume(&shell, me.clone(), me.approvals.abandon(&write, &why).await?);
        take_over(write: WriteId) -> WriteView =
            runs::resume(&shell, me.clone(), me.approvals.take_over(&write).await?);
        adopt(id: CaseId, refund: RefundId) -> WriteView =
            runs::resume(&shell, me.clone(), me.approvals.adopt(&id, &refund).await?);
        reconcile() -> Vec<WriteView> = {
            let reconciled = me.reconciliation.now().await?;
            shell.spawn(async move { me.runs.resume_interrupted().await });
            reconciled.trouble.map_or(Ok(reconciled.writes), Err)?
        };

        choose_files() -> () = imports::choose_files(&shell, &me).await?;
        offer() -> Option<u32> = imports::offer(&shell, &me);
        offered_files() -> Vec<OfferedFile> = imports::offered_files(&shell, &me).await?;
        import_files(choices: ImportChoices) -> Imported = imports::import_files(&shell, &me, choices).await?;
        import_progress() -> Option<Progress> = imports::import_progress(&shell, &me);
        sweep() -> SweepView = sweeps::sweep(&shell, &me).await?;
        start_sweep(since: Day, until: Option<Day>) -> () =
            sweeps::start_sweep(&shell, me, since.0, until.map(|day| day.0))?;
        cancel_sweep() -> () = sweeps::cancel_sweep(&shell, &me);
        open_swept(chosen: Vec<PaymentId>, investigate: bool) -> () =
            sweeps::open_swept(&shell, me, chosen, investigate)?;
        incident() -> Option<IncidentView> = me.incidents.tally().await?;
        end_incident() -> () = sweeps::end_incident(&shell, &me).await?;

        check_reply(id: CaseId, text: String) -> Reply = me.replies.check(&id, &text).await?;
        sentences(id: CaseId) -> Vec<Sentence> = me.replies.sentences(&id).await?;
        saved_replies() -> BTreeMap<String, String> = me.replies.saved().await?;
        holding_reply(id: CaseId) -> String = me.replies.holding(&id).await?;
        preview(language: Language) -> Reply = me.replies.preview(Some(language)).await?;
        save_draft(id: CaseId, text: String) -> () = me.replies.save_draft(&id, &text).await?;
        release(id: CaseId, order: ReleaseOrder) -> Reply =
            runs::resume_after(&shell, &me, &id, me.replies.release(&id, order).await)?;
        send(id: CaseId, order: SendOrder) -> DeliveryView =
            runs::resume_after(&shell, &me, &id, Box::pin(me.deliveries.send(&id, order)).await)?;
        settle(id: CaseId, settlement: Settlement) -> DeliveryView = {
            let settled = Box::pin(me.deliveries.settle(&id, settlement)).await;
            runs::resume_after(&shell, &me, &id, settled)?
        };
        open_ticket(id: CaseId) -> () = desktop::open_ticket(&me, &id).await?;

        channel_health() -> Vec<ChannelStatus> = me.desk.services.channels.list().await?;
        add_channel(channel: NewChannel, secret: Option<Secret>) -> ChannelName =
            channels::add(&shell, me, channel, secret.map(|it| it.0)).await?;
        channel_source(name: ChannelName) -> Option<ChannelSource> =
            counterfoil_app::channels::source(&me, &name).await?;
        remove_channel(name: String) -> bool = counterfoil_app::channels::remove(&me, &name).await?;
        choose_ca_file() -> Option<CaFile> = {
            drop(me);
            channels::choose_ca_file(&shell).await?
        };
        have_a_customer_write() -> Option<CaseId> = channels::have_a_customer_write(&me).await?;
        guide() -> Option<Guide> = guide::guide(&me).await?;
        dismiss_guide() -> () = guide::dismiss_guide(&me).await?;

        runnable_cases() -> Vec<CaseRow> = me.runs.runnable().await?;
        waiting_writes() -> Vec<WriteView> = me.tables.waiting_writes().await?;
        ready_replies() -> Vec<ReadyReply> = me.tables.ready_replies().await?;
        filing() -> FilingView = filing::status(&me).await?;
        run_many(ids: Vec<CaseId>) -> () = jobs::run_many(&shell, me, ids)?;
        approve_many(writes: Vec<WriteId>) -> () = jobs::approve_many(&shell, me, writes)?;
        release_many(replies: Vec<ShownReply>, shared: Option<String>, format: ReplyFormat) -> () =
            jobs::release_many(&shell, me, replies, shared, format).await?;
        send_many(replies: Vec<ShownReply>, shared: Option<String>, via: Option<ChannelName>) -> () =
            jobs::send_many(&shell, me, replies, shared, via)?;
        send_batch(ids: Vec<CaseId>) -> () = jobs::send_batch(&shell, me, ids)?;
        job() -> Option<JobView> = jobs::job(&shell, &me);
        cancel_job() -> () = jobs::cancel_job(&shell, &me);
        dismiss_job() -> () = jobs::dismiss_job(&shell, &me);
        batches() -> Vec<BatchView> = me.batches.list().await?;
        collect_batch(id: BatchId) -> Option<BatchView> = {
            let job = Job::default();
            let batch = me.batches.collect(vec![id], &job).await?.pop();
            job.progress().refused.pop().map_or(Ok(batch), |refusal| Err(refusal.error))?
        };
        batch_errors(id: BatchId, cases: Vec<CaseId>) -> BTreeMap<CaseId, String> =
            labels::batch_errors(&me, &id, cases).await?;
        customers(ids: Vec<String>) -> BTreeMap<String, Customer> =
            labels::customers(&me, ids).await?;
        cancel_batch(id: BatchId) -> BatchView = me.batches.cancel(&id, &Job::default()).await?;

        review_queue(filter: QueueFilter, limit: u32) -> Queue =
            me.reviews.queue(filter, Dates::default(), limit).await?;
        search_reviews(search: String, limit: u32) -> Queue =
            me.reviews.search(&search, limit).await?;
        transcript(id: CaseId) -> Transcript = me.reviews.transcript(&id).await?;
        case_at_step(id: CaseId, seq: u64) -> CaseAtStep = me.reviews.case_at_step(&id, seq).await?;
        review(id: CaseId, score: u8, comment: String) -> () =
            me.reviews.score(&id, score, Some(&comment)).await?;
        comment_on_step(id: CaseId, seq: u64, text: String) -> () =
            me.reviews.comment_on_step(&id, seq, &text).await?;
        report(dates: Dates) -> Report = me.reviews.report(dates).await?;

        add_person(name: String, role: Role, passphrase: Option<Secret>) -> () =
            people::add(&me, &name, role, passphrase.map(|it| it.0)).await?;
        change_role(name: String, role: Role) -> () = me.administration.change_role(&name, role).await?;
        set_disabled(name: String, disabled: bool) -> () = me.administration.set_disabled(&name, disabled).await?;
        set_passphrase(name: String, passphrase: Secret) -> () =
            people::set_passphrase(&me, &name, passphrase.0).await?;
        change_passphrase(old: Secret, passphrase: Secret) -> () =
            people::change_passphrase(&me, old.0, passphrase.0).await?;
        name_deputy(name: String, term: Option<Term>) -> () = me.administration.name_deputy(&name, term).await?;
        settings() -> BTreeMap<String, String> =
            settings::all(&me.desk).await?.into_iter().map(as_typed).collect();
        set_setting(key: String, value: String) -> () =
            settings::set(&me, &key, &value).await.map_err(|error| without_key(error, &key))?;
        accounts() -> Vec<AccountStatus> = accounts::list(&me.desk).await?;
        add_account(account: NewAccount, secret: Option<Secret>) -> AccountName =
            Box::pin(accounts::add(&me, account, secret.map(|it| it.0))).await?;
        remove_account(name: String) -> bool = accounts::remove(&me, &name).await?;
        key_status() -> Vec<KeyStatus> = me.desk.keys.status().await?;
        set_key(provider: Service, key: Secret) -> () = settings::set_key(&me, provider, key.0).await?;
        remove_key(provider: Service) -> () = settings::remove_key(&me, provider).await?;
        team() -> Option<TeamView> = team::status(&me).await?;
        bind_account() -> String = team::bind_account(&me).await?;
        models() -> Vec<ModelChoice> = me.desk.clients.models().await?;
        doctor() -> Vec<Check> = doctor::doctor(&me.desk).await?;
        back_up() -> Option<String> = desktop::back_up(&shell, &me).await?;
        erasure_of(whose: String) -> Erasure = erasure::erasure_of(&me, &whose).await?;
        erase(cases: Vec<CaseId>) -> () = erasure::erase(&me, &cases).await?;
        inject(fault: String) -> () = practice::inject(me.desk.home(), fault.parse()?)?;
        heal() -> () = practice::heal(me.desk.home())?;
    }
}

/// The window shows a refusal under the setting's label, where its key would only puzzle.
fn without_key(error: Error, key: &str) -> Error {
    match error.message.strip_prefix(&format!("{key}: ")) {
        Some(why) => error.code.because(why),
        None => error,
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

#[test]
fn the_bindings_are_current() {
    crate::bindings::assert_current(describe);
}
