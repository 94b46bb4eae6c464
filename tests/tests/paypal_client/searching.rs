//! Windows, pages, the lag, and the index that spares a second scan.

use futures_util::future::join_all;

use crate::rig::*;
use crate::tap::Exchange;

fn window(exchange: &Exchange) -> (Time, Time) {
    (exchange.query["start_date"].parse().unwrap(), exchange.query["end_date"].parse().unwrap())
}

#[tokio::test]
async fn windows_of_31_days_meet_and_go_back_three_years_at_most() {
    let all = [paid("gone", 1100 * DAY), paid("old", 1090 * DAY), paid("new", DAY)];
    let rig = Rig::holding(&all).await;
    let reading = rig.paypal.lookup(&scope(KIM), since(2000 * DAY)).await.unwrap();
    assert_eq!(reading.payments, all[1..]);
    assert!(reading.coverage.unwrap().gaps[0].detail.contains("goes back three years"));
    let mut windows: Vec<_> = rig.tap.take_of(SEARCH).iter().map(window).collect();
    windows.sort();
    assert_eq!(windows.len(), 36);
    assert!(windows.iter().all(|(start, end)| end.since(*start) <= 31 * DAY));
    assert!(windows.windows(2).all(|two| two[0].1 == two[1].0));
}

#[tokio::test]
async fn every_page_is_read_and_a_window_that_is_too_large_is_halved() {
    let crowd = (1..=1100).map(|n| by(LEE, paid(&n.to_string(), n * MINUTE)));
    let own =
        [paid("first", 1101 * MINUTE), paid("middle", 550 * MINUTE), paid("last", MINUTE / 2)];
    let rig = Rig::holding(&crowd.chain(own.clone()).collect::<Vec<_>>()).await;
    assert_eq!(rig.lookup(KIM).await.payments, own);
    assert!(rig.tap.take_of(SEARCH).iter().any(|it| it.query["page"] == "3"));

    rig.ledger.set_search_limit(300).unwrap();
    let reading = rig.new_client().lookup(&scope(KIM), recent()).await.unwrap();
    assert_eq!((gaps(&reading), &reading.payments[..]), (vec![], &own[..]));
    assert!(rig.tap.take().iter().any(|it| it.answer["name"] == "RESULTSET_TOO_LARGE"));
}

#[tokio::test]
async fn halving_ends_at_one_second_with_a_gap() {
    let all = [paid("one", 40 * DAY), paid("two", 40 * DAY), paid("newer", DAY)];
    let rig = Rig::holding(&all).await;
    rig.ledger.set_search_limit(1).unwrap();
    let reading = rig.lookup(KIM).await;
    assert_eq!((gaps(&reading), &reading.payments[..]), (vec![GapKind::Unread], &all[2..]));
}

#[tokio::test]
async fn a_lookup_says_how_far_paypal_has_listed_and_a_later_one_finds_the_rest() {
    let all = [paid("listed", 4 * HOUR), paid("not yet", HOUR)];
    let rig = Rig::holding(&all).await;
    rig.ledger.set_lag(3 * HOUR).unwrap();
    let reading = rig.lookup(KIM).await;
    assert_eq!(reading.payments, all[..1]);
    assert!((all[0].created..all[1].created).contains(&reading.listed_until.unwrap()));

    // The client learns of the new time only from its next answer.
    let wrote = rig.ledger.now().unwrap().plus(DAY / 4);
    rig.ledger.shift_clock(DAY / 4 + 3 * HOUR).unwrap();
    let reading = rig.lookup(KIM).await;
    assert_eq!(reading.payments, all);
    assert!(reading.listed_until.unwrap() >= wrote);
}

#[tokio::test]
async fn with_no_lag_the_list_reaches_a_message_that_has_just_come() {
    let rig = Rig::holding(&[]).await;
    for _ in 0..2 {
        let wrote = rig.ledger.now().unwrap();
        assert!(rig.lookup(KIM).await.listed_until.unwrap() >= wrote);
    }
}

#[tokio::test]
async fn data_that_is_not_available_yet_is_never_vouched_for() {
    // In the last, PayPal never says how far it has published.
    for lag in [2 * DAY, 45 * DAY, 200 * DAY] {
        for period in [since(HOUR), recent()] {
            let rig = Rig::holding(&[paid("one", HOUR / 2)]).await;
            rig.ledger.set_lag(lag).unwrap();
            for _ in 0..2 {
                let reading = rig.paypal.lookup(&scope(KIM), period).await.unwrap();
                let published = rig.ledger.now().unwrap().minus(lag).plus(MINUTE);
                let until = reading.listed_until.unwrap();
                assert!(until <= published.max(period.since), "{lag:?} {period:?}");
                assert_eq!(reading.payments, []);
            }
        }
    }
}

#[tokio::test]
async fn an_older_window_that_fails_is_a_gap_until_it_has_been_read() {
    let all = [paid("old", 100 * DAY), paid("new", DAY)];
    let refusal = json!({"name": "INVALID_REQUEST", "message": "Data for the given start date is not available."});
    for (status, answer) in [(503, json!({})), (200, json!({})), (404, refusal)] {
        let rig = Rig::holding(&all).await;
        rig.tap.edit(SEARCH, move |it| {
            if window(it).0 < ago(99 * DAY) {
                (it.status, it.answer) = (status, answer.clone());
            }
        });
        let reading = rig.lookup(KIM).await;
        assert_eq!((gaps(&reading), &reading.payments[..]), (vec![GapKind::Unread], &all[1..]));
        rig.tap.stop_editing();
        let reading = rig.lookup(KIM).await;
        assert_eq!((gaps(&reading), &reading.payments[..]), (vec![], &all[..]));
    }
}

#[tokio::test]
async fn many_cases_share_one_scan_and_then_ask_only_for_what_is_new() {
    let rig = Rig::holding(&[paid("old", 100 * DAY)]).await;
    let clients: Vec<_> = (0..50).map(|_| rig.paypal.ahead_of_the_queue()).collect();
    let lees = scope(LEE);
    for reading in join_all(clients.iter().map(|it| it.lookup(&lees, recent()))).await {
        assert_eq!(reading.unwrap().payments, []);
    }
    assert_eq!(rig.tap.take_of(SEARCH).len(), 4);

    let now = Time::from_seconds(rig.ledger.now().unwrap().seconds());
    rig.ledger.add(&[Payment { created: now, ..paid("new", DAY) }]).unwrap();
    assert_eq!(rig.lookup(KIM).await.payments.len(), 2);
    let [tail] = &rig.tap.take_of(SEARCH)[..] else { panic!() };
    assert!(window(tail).0 > ago(2 * MINUTE));

    rig.paypal.lookup(&lees, since(140 * DAY)).await.unwrap();
    let windows: Vec<_> = rig.tap.take_of(SEARCH).iter().map(window).collect();
    assert_eq!(windows[1..], [(ago(140 * DAY), ago(120 * DAY))]);
}

#[tokio::test]
async fn a_page_with_no_list_is_empty_only_if_it_counts_no_rows() {
    let rig = Rig::holding(&[]).await;
    for (page, is_read) in [(json!({"total_items": 0}), true), (json!({"total_items": 3}), false)] {
        rig.tap.answer(SEARCH, 200, page);
        let reading = rig.new_client().lookup(&scope(KIM), recent()).await;
        assert_eq!(reading.is_ok(), is_read);
        // It does not say how far PayPal has published, either.
        let usual = rig.ledger.now().unwrap().minus(3 * HOUR);
        assert!(reading.iter().all(|it| it.listed_until.unwrap() <= usual));
    }
}

#[tokio::test]
async fn an_index_does_not_hide_an_outage() {
    let rig = Rig::holding(&[]).await;
    rig.lookup(KIM).await;
    rig.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    assert!(rig.paypal.lookup(&scope(KIM), recent()).await.is_err());
    rig.ledger.heal().unwrap();
    assert_eq!(gaps(&rig.lookup(KIM).await), []);
}

#[tokio::test]
async fn past_its_limit_the_index_keeps_the_newest_and_says_so() {
    let all = [paid("old", 100 * DAY), paid("new", HOUR)];
    let rig = Rig::holding(&all).await;
    // Each month has 130,000 rows more.
    rig.tap.edit(SEARCH, |it| {
        let (start, end) = window(it);
        if end.since(start) < 31 * DAY || start < ago(70 * DAY) {
            return;
        }
        it.answer["total_pages"] = 10.into();
        let page: i64 = it.query["page"].parse().unwrap();
        let rows = (page * 13_000..(page + 1) * 13_000).map(|n| {
            let at = Time::from_seconds(start.seconds() + n * 10);
            format!(
                r#"{{"transaction_info":{{"transaction_id":"{:017}","transaction_event_code":"T0006",
                "transaction_initiation_date":"{at}","transaction_amount":{{"currency_code":"USD","value":"1"}}}}}},"#,
                at.seconds()
            )
        });
        let more = format!(r#""transaction_details":[{}"#, rows.collect::<String>());
        let text = it.answer.to_string().replace(r#""transaction_details":["#, &more);
        it.answer = text.replace(",]", "]").into();
    });
    for _ in 0..2 {
        let reading = rig.lookup(KIM).await;
        assert_eq!(reading.payments, all[1..]);
        assert!(reading.coverage.unwrap().gaps[0].detail.contains("more than 250000 later"));
    }
}
