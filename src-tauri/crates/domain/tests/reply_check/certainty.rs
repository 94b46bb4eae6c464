//! Where the line runs: a block needs a certain reading, and a pass needs nothing left unread.

use counterfoil_domain::reply::Verdict::{Block, Pass, Review};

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
fn a_bare_answer_needs_a_statement_beside_it() {
    expect(
        &grounds("refund-succeeded"),
        &[
            ("Yes, it was.", Review),
            ("No, not yet.", Review),
            ("Yes, it was. The duplicate was refunded.", Pass),
        ],
    );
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
