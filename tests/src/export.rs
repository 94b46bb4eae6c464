//! A seeded Stripe payments export with duplicates planted among what resembles them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufWriter, Write};
use std::path::Path;

use counterfoil_facts::Time;
use counterfoil_facts::money::Money;
use fastrand::Rng;

/// The Dashboard's default columns, and one of metadata.
const HEADER: &str = "id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,\
    Converted Amount,Converted Amount Refunded,Converted Currency,Decline Reason,Description,Fee,\
    Refunded date (UTC),Statement Descriptor,Status,Seller Message,Taxes On Fee,Card ID,\
    Customer ID,Customer Description,Customer Email,Invoice ID,Transfer,order_id (metadata)";
/// Every payment is made within half a year of this day.
pub const SINCE: &str = "2024-01-01";
const DAY: i64 = 86_400;

/// What a sweep has to find.
#[derive(Default)]
pub struct Planted {
    /// The later payment of each pair.
    pub extras: BTreeSet<String>,
    /// By currency.
    pub totals: BTreeMap<String, i64>,
    /// Pairs with different numbers, minutes apart.
    pub suspected: usize,
    pub payments: usize,
}

#[derive(Clone)]
struct Line {
    id: String,
    at: i64,
    customer: usize,
    money: Money,
    status: &'static str,
    refunded: bool,
    order: Option<u64>,
    invoice: Option<u64>,
}

/// Writes at least `rows` rows, newest first as Stripe does. Ids are random, so in no order.
pub fn write(path: &Path, rows: usize, duplicates: usize) -> Planted {
    let (mut rng, mut lines, mut planted) = (Rng::with_seed(8), Vec::new(), Planted::default());
    let start = Time::start_of(SINCE.parse().unwrap()).seconds();
    for customer in 0.. {
        if customer >= duplicates && lines.len() >= rows {
            break;
        }
        let currency = ["usd", "usd", "eur", "gbp"][customer % 4].parse().unwrap();
        let first = Line {
            id: id(&mut rng),
            at: start + rng.i64(DAY..90 * DAY),
            customer,
            money: Money::new(rng.i64(500..9_500), currency),
            status: "Paid",
            refunded: false,
            order: rng.bool().then(|| rng.u64(..1 << 32)),
            invoice: None,
        };
        let again =
            |rng: &mut Rng, later| Line { id: id(rng), at: first.at + later, ..first.clone() };
        let (soon, other) = (rng.i64(1..600), rng.u64(1 << 32..1 << 33));
        if customer < duplicates {
            let extra = again(&mut rng, soon);
            planted.extras.insert(extra.id.clone());
            *planted.totals.entry(currency.to_string()).or_default() += extra.money.amount;
            lines.extend([first.clone(), extra]);
            if customer % 5 == 0 {
                lines.push(Line { status: "Failed", ..again(&mut rng, -30) });
            }
            continue;
        }
        let shape = rng.u8(..10);
        planted.suspected += usize::from(matches!(shape, 3 | 5));
        lines.extend(match shape {
            // Monthly renewals.
            0 | 1 => (0..3)
                .map(|month| Line {
                    invoice: Some(other * 4 + month as u64),
                    order: None,
                    ..again(&mut rng, month * 30 * DAY)
                })
                .collect(),
            // A decline, and a second try.
            2 => vec![Line { status: "Failed", ..first.clone() }, again(&mut rng, soon)],
            // Two orders, minutes apart.
            3 => vec![
                Line { order: Some(other + 1), ..first.clone() },
                Line { order: Some(other), ..again(&mut rng, soon) },
            ],
            // The same thing again, days later.
            4 => vec![first.clone(), Line { order: None, ..again(&mut rng, 3 * DAY + soon) }],
            // Two invoices of one amount, minutes apart.
            5 => [0, 1]
                .map(|n| Line {
                    invoice: Some(other * 4 + n),
                    order: None,
                    ..again(&mut rng, soon * n as i64)
                })
                .into(),
            // A duplicate that has been refunded.
            6 => vec![
                first.clone(),
                Line { status: "Refunded", refunded: true, ..again(&mut rng, soon) },
            ],
            // Abandoned attempts, which have no id.
            7 => {
                let attempt =
                    Line { id: String::new(), status: "requires_payment_method", ..first.clone() };
                vec![attempt.clone(), attempt, again(&mut rng, soon)]
            }
            _ => vec![first.clone()],
        });
    }
    lines.sort_by_key(|line| -line.at);
    planted.payments = lines.iter().filter(|line| !line.id.is_empty()).count();
    let mut file = BufWriter::new(std::fs::File::create(path).unwrap());
    writeln!(file, "{HEADER}").unwrap();
    lines.iter().for_each(|line| writeln!(file, "{}", line.csv()).unwrap());
    file.flush().unwrap();
    planted
}

fn id(rng: &mut Rng) -> String {
    "ch_3".chars().chain(std::iter::repeat_with(|| rng.alphanumeric()).take(23)).collect()
}

impl Line {
    fn csv(&self) -> String {
        let Self { id, customer, status, money: Money { currency, .. }, .. } = self;
        let created = Time::from_seconds(self.at).timestamp().strftime("%Y-%m-%d %H:%M:%S");
        let (amount, captured) = (self.money.plain(), *status != "Failed");
        let refunded = if self.refunded { amount.as_str() } else { "0.00" };
        let (decline, said) =
            if captured { ("", "Payment complete.") } else { ("insufficient_funds", "Declined.") };
        // Scattered, as real ids and addresses are.
        let who = (*customer as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 8;
        // One in seven pays as a guest.
        let record = if customer % 7 == 3 { String::new() } else { format!("cus_{who:014x}") };
        let invoice = self.invoice.map(|number| format!("in_1{number:023x}")).unwrap_or_default();
        let order = self.order.map(|number| number.to_string()).unwrap_or_default();
        format!(
            "{id},{created},{amount},{refunded},{currency},{captured},{amount},{refunded},{currency},\
             {decline},Example Shop purchase,1.03,,EXAMPLE SHOP,{status},{said},0.00,pm_1{who:023x},\
             {record},,buyer{who:x}@example.com,{invoice},,{order}"
        )
    }
}
