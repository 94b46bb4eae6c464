//! What help desks call the columns of a list of tickets.

use crate::table::Table;

/// The likeliest first.
#[rustfmt::skip]
pub(crate) const EMAIL: &[&str] = &[
    "requesteremail", "customeremail", "contactemail", "useremail", "senderemail", "fromemail",
    "replyto", "email", "emailaddress", "customeremailaddress", "requesteremailaddress",
    "emailadresse", "mail", "from", "sender", "requester", "customer", "contact",
];

#[rustfmt::skip]
pub(crate) const MESSAGE: &[&str] = &[
    "message", "body", "messagebody", "messagetext", "customermessage", "firstmessage",
    "description", "ticketdescription", "text", "content", "comment", "question", "inquiry",
    "details", "nachricht", "mensaje",
];

pub(crate) const SUBJECT: &[&str] =
    &["subject", "ticketsubject", "title", "summary", "betreff", "asunto"];

pub(crate) const ID: &[&str] =
    &["ticketid", "ticketnumber", "ticketno", "ticket", "conversationid", "casenumber", "id"];

pub(crate) fn are_in(table: &Table) -> bool {
    table.column(EMAIL).is_some() && table.column(MESSAGE).or(table.column(SUBJECT)).is_some()
}
