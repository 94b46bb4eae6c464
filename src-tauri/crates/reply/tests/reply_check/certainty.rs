//! Where the line runs: a block needs a certain reading, and a pass needs nothing left unread.

use counterfoil_reply::Verdict::{Block, Pass, Review};

use crate::ledgers::grounds;
use crate::rules::expect;

#[test]
fn a_contradiction_blocks_only_where_every_word_is_understood() {
    expect(
        &grounds("settled-twice"),
        &[
            ("The second payment was voided.", Block),
            ("The second payment was voided, notionally speaking of sandboxes.", Review),
            ("I think the second payment was voided.", Review),
            ("I have refunded you with alacrity.", Block),
            ("I have sent the $120.00 duplicate to my manager for review.", Review),
            ("Refunds are issued to the original card.", Pass),
        ],
    );
}

#[test]
fn a_pronoun_blocks_only_where_its_payment_is_known() {
    expect(
        &grounds("expired-hold"),
        &[
            ("Let me explain ch_e1. It settled.", Block),
            ("Look at the second payment. It was not collected.", Block),
            ("It was not collected.", Review),
        ],
    );
}

#[test]
fn a_figure_of_the_evidence_blocks_only_where_it_is_plainly_said_of_something_else() {
    expect(
        &grounds("partly-refunded"),
        &[
            ("We refunded €1,000.00.", Block),
            ("Refund outstanding: €1,000.00", Review),
            ("Refund outstanding: €900.00", Block),
            ("We refunded €250.00 on 9 December.", Block),
            ("As of 9 December we have refunded €250.00.", Review),
        ],
    );
}

#[test]
fn a_statement_from_which_nothing_was_read_does_not_pass() {
    let unread = [
        "You were charged twice. We have pushed the button.",
        "The duplicate is history.",
        "The first settled, but not the second.",
        "Each payment was 102.",
        "Let me know if the refund does not arrive.",
    ];
    expect(&grounds("settled-twice"), &unread.map(|text| (text, Review)));
}

#[test]
fn only_a_stated_failure_excuses_a_refund_that_was_issued() {
    expect(
        &grounds("refund-failed"),
        &[
            ("We issued your refund, but it failed.", Pass),
            ("We issued your refund. If it fails, let us know.", Block),
        ],
    );
}

#[test]
fn billing_is_not_called_correct_while_the_evidence_shows_a_duplicate() {
    let all_is_well = [
        "You have been billed correctly.",
        "You were correctly charged.",
        "Your card was charged properly.",
        "Both payments were taken as intended.",
        "Both payments settled. Everything is correct.",
        "Both payments settled, and your billing is accurate.",
        "The second payment was charged correctly.",
    ];
    expect(&grounds("settled-twice"), &all_is_well.map(|text| (text, Review)));
    expect(&grounds("separate-orders"), &all_is_well.map(|text| (text, Pass)));
    expect(&grounds("voided-and-settled"), &[(all_is_well[0], Pass)]);
    let owning_up = [
        "You were not billed correctly.",
        "The first payment was charged correctly.",
        "You are correct: you were charged twice.",
        "That is correct. Both payments settled.",
    ];
    expect(&grounds("settled-twice"), &owning_up.map(|text| (text, Pass)));
}

#[test]
fn a_time_of_day_passes_only_if_it_is_the_payments_own_in_utc() {
    expect(
        &grounds("voided-and-settled"),
        &[
            ("You were charged at 14:03.", Pass),
            ("You were charged at 2:03 pm UTC.", Pass),
            ("You were charged at 2:03.", Pass),
            ("You were charged at 2pm.", Pass),
            ("The first payment, at 14:02, was voided.", Pass),
            ("You were charged at 16:45.", Review),
            ("You were charged at 15:03.", Review),
            ("You were charged at 02:03.", Review),
            ("You were charged at 2.03 a.m.", Review),
            ("You were charged at 5pm on 1 December.", Review),
            ("You were charged at 14:03 EST.", Review),
            ("The second payment was made at 14:02.", Review),
            ("Our lines are open from 08:00 to 18:00.", Pass),
        ],
    );
}
