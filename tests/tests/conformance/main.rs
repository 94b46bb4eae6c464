//! What every provider and every channel has to do. A new one adds a rig, and a line at the end.

mod channel;
mod files;
mod helpdesks;
mod import;
mod mailboxes;
mod paypal;
mod provider;
mod stripe;
mod subscriptions;

macro_rules! tests {
    ($suite:ident on $rig:ty: $($test:ident,)*) => {
        $(#[tokio::test]
        async fn $test() {
            super::$suite::$test::<$rig>().await;
        })*
    };
}

/// `$more` are those that need what not every provider has.
macro_rules! a_provider {
    ($name:ident, $rig:ty $(, $more:ident)*) => {
        mod $name {
            tests! {
                provider on $rig:
                a_lookup_gives_one_customers_payments_oldest_first,
                a_read_names_what_is_missing,
                a_dispute_comes_with_its_reason_and_deadline,
                an_outage_is_a_failure_and_never_an_empty_list,
                a_sweep_lists_each_payment_of_its_period_once,
                a_request_is_the_same_each_time_and_moves_nothing,
                a_refund_is_read_back_with_its_write,
                a_void_releases_the_hold,
                a_broken_attempt_is_unknown_and_is_not_retried,
                a_resend_that_is_called_safe_moves_money_once,
                a_refusal_moves_nothing,
                no_connection_means_not_sent,
                $($more,)*
            }
        }
    };
}

macro_rules! a_provider_of_subscriptions {
    ($name:ident, $rig:ty $(, $more:ident)*) => {
        mod $name {
            tests! {
                subscriptions on $rig:
                a_lookup_and_a_read_give_the_same_subscriptions,
                an_outage_is_a_failure_and_never_an_empty_list,
                a_cancellation_is_read_back_with_its_write_and_changes_nothing_else,
                a_broken_attempt_is_unknown_and_a_read_tells_what_it_did,
                a_resend_of_a_write_that_happened_is_never_called_a_refusal,
                another_persons_cancellation_names_no_write,
                $($more,)*
            }
        }
    };
}

macro_rules! an_import {
    ($name:ident, $rig:ty) => {
        mod $name {
            tests! {
                import on $rig:
                messages_come_oldest_first_with_their_words,
                a_message_that_comes_again_has_the_same_keys,
                a_follow_up_shares_a_key_with_its_thread_only,
                one_that_cannot_be_read_holds_up_no_other,
                the_teams_own_message_is_not_a_customers,
                an_outage_is_an_error_and_loses_nothing,
            }
        }
    };
}

/// `$more` are those that need a `Remote`.
macro_rules! a_channel {
    ($name:ident, $rig:ty $(, $more:ident)*) => {
        mod $name {
            tests! {
                channel on $rig:
                a_check_fails_in_an_outage_and_sends_nothing,
                messages_come_with_their_words_and_their_channel,
                a_cursor_misses_nothing_and_names_nobody,
                many_messages_come_in_pages,
                a_follow_up_shares_a_key_with_its_thread_only,
                one_that_cannot_be_read_is_reported_and_holds_up_no_other,
                an_outage_is_an_error_and_loses_nothing,
                a_colleagues_reply_comes_as_one_and_points_to_its_thread,
                a_thread_is_one_customers_and_is_as_it_was_received,
                a_reply_reaches_its_customer_alone_with_exactly_its_text,
                our_own_reply_is_neither_a_customers_nor_a_colleagues,
                a_handover_that_is_dropped_sends_nothing,
                no_connection_means_not_sent,
                $($more,)*
            }
        }
    };
}

macro_rules! a_remote_channel {
    ($name:ident, $rig:ty) => {
        a_channel!($name, $rig, a_broken_attempt_is_unknown_and_arrives_at_most_once);
    };
}

a_provider!(on_stripe, super::stripe::OnLedger, a_card_search_finds_anyones_payment_of_that_amount);
a_provider_of_subscriptions!(
    on_stripes_subscriptions,
    super::stripe::OnLedger,
    a_voided_invoice_is_read_back_as_void
);
a_provider!(on_paypal, super::paypal::OnLedger);
a_provider_of_subscriptions!(on_paypals_subscriptions, super::paypal::OnLedger);
an_import!(on_mail_files, super::files::MailFolder);
an_import!(on_ticket_files, super::files::TicketSheet);
a_remote_channel!(on_a_mailbox, super::mailboxes::OnDovecot);
a_channel!(on_the_practice_mailbox, super::mailboxes::InPractice);
a_remote_channel!(on_zendesk, super::helpdesks::OnZendesk);
a_remote_channel!(on_intercom, super::helpdesks::OnIntercom);
