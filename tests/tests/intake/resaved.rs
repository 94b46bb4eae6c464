//! An export that has been through a spreadsheet holds the same payments, or is refused.

use counterfoil_facts::payments::Payment;
use counterfoil_facts::{Code, Result};
use counterfoil_intake::{DateOrder, DecimalMark, ImportChoices};
use counterfoil_practice::ledger::Ledger;

const CLEAN: &str = "id,Created (UTC),Amount,Amount Refunded,Currency,Captured,Status,Description,\
    Customer Email,Card Last4,Card Brand\n\
    ch_1,2024-03-14 15:04:05,1250.50,0.00,eur,true,Paid,Café,zoe@example.com,0042,Visa\n\
    py_2,2024-03-02 09:00:00,1500,0,jpy,true,Paid,Tea,,,\n";

fn import(contents: impl AsRef<[u8]>, choices: &ImportChoices) -> Result<Vec<Payment>> {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut payments) = (folder.path().join("a.csv"), Vec::new());
    std::fs::write(&path, contents).unwrap();
    let ledger = Ledger::open(&folder.path().join("ledger.db"))?;
    assert_eq!(ledger.import(&path, choices)?.skipped, []);
    ledger.each_imported(|listed| {
        payments.push(listed.payment);
        Ok(())
    })?;
    Ok(payments)
}

fn read(contents: impl AsRef<[u8]>) -> Result<Vec<Payment>> {
    import(contents, &ImportChoices::default())
}

fn dated(first: &str, second: &str) -> String {
    CLEAN.replace("2024-03-14 15:04:05", first).replace("2024-03-02 09:00:00", second)
}

#[test]
fn the_clean_file_gives_exact_values() {
    let [first, second] = <[_; 2]>::try_from(read(CLEAN).unwrap()).unwrap();
    assert_eq!((first.amount, second.amount), (125_050, 1500));
    assert_eq!(first.created.to_string(), "2024-03-14T15:04:05Z");
    assert_eq!(first.card.unwrap().to_string(), "Visa ending 0042");
}

#[test]
fn every_way_of_saving_it_gives_the_same_payments() {
    let (header, rows) = CLEAN.split_once('\n').unwrap();
    let semicolons = CLEAN.replace(',', ";");
    let mut variants = vec![
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("sep=;\n{semicolons}"),
        format!("Payments, March,,\nExported by Ada,,\n,,\n{header},,\n\n{rows},,,\n  \n"),
        format!("{}\n{rows}", header.to_uppercase().replace(' ', "_")),
        format!("{CLEAN}{header}\n"),
        CLEAN.replace(',', "\t").replace("true", "WAHR").replace("eur", "EUR"),
        CLEAN.replace(',', " | "),
        CLEAN.replace("0042", "42"),
        CLEAN.replace("0042", "\"=\"\"0042\"\"\""),
        semicolons.replace("1250.50;0.00", "1.250,5;0").replace("1500", "1.500"),
        semicolons.replace("1250.50", "1\u{a0}250,50 €").replace("0.00", "0,00"),
        CLEAN.replace("1250.50", "\"€1,250.50\"").replace("1500", "\"1,500\""),
        CLEAN.replace("1250.50", "1.2505E+03").replace("1500", "1500.00"),
    ];
    variants.extend(
        [
            ("14/03/2024 15:04:05", "02/03/2024 09:00"),
            ("3/14/24 3:04:05 PM", "3/2/24 9:00 AM"),
            ("14.03.24 15:04:05", "02.03.24 09:00"),
            ("2024/03/14 15:04:05", "2024-03-02T09:00:00.000Z"),
            ("2024-03-14T20:34:05+05:30", "2024-03-01 23:00:00 -1000"),
            ("14-Mar-24 15:04:05", "\"Saturday, March 2, 2024 9:00 am\""),
            ("45365.627835648", "45353.375"),
            ("1710428645", "1709370000000"),
        ]
        .map(|(first, second)| dated(first, second)),
    );
    let clean = read(CLEAN);
    for variant in variants {
        assert_eq!(read(&variant), clean, "{variant}");
    }
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    assert_eq!(read(utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
    let latin: Vec<u8> = CLEAN.chars().map(|letter| letter as u8).collect();
    let named = ImportChoices { encoding: Some("windows-1252".into()), ..ImportChoices::default() };
    assert_eq!(import(latin, &named), clean);
}

#[test]
fn what_is_ambiguous_is_refused_until_a_flag_settles_it() {
    let days = |order| {
        let choices = ImportChoices { date_order: order, ..ImportChoices::default() };
        let payments = import(dated("01/03/2024 10:00", "02/03/2024 10:00"), &choices);
        payments.map(|payments| payments[1].created.date().to_string())
    };
    let refusal = days(None).unwrap_err();
    assert!(refusal.message.contains("line 2") && refusal.message.contains("--date-order"));
    assert_eq!(days(Some(DateOrder::Dmy)).unwrap(), "2024-03-02");
    assert_eq!(days(Some(DateOrder::Mdy)).unwrap(), "2024-02-03");
    for (first, second) in
        [("14/03/2024 10:00", "03/14/2024 10:00"), ("24/03/14 10:00", "24/03/15 10:00")]
    {
        assert_eq!(read(dated(first, second)).unwrap_err().code, Code::AmbiguousDates, "{first}");
    }
    assert!(read(dated("2024-03-14", "2024-03-02")).unwrap_err().message.contains("time of day"));

    let grouped = CLEAN.replace("1250.50,0.00", "\"1,250\",0");
    assert_eq!(read(&grouped).unwrap_err().code, Code::AmbiguousAmounts);
    for (mark, cents) in [(DecimalMark::Point, 125_000), (DecimalMark::Comma, 125)] {
        let choices = ImportChoices { decimal: Some(mark), ..ImportChoices::default() };
        assert_eq!(import(&grouped, &choices).unwrap()[0].amount, cents);
    }
}

#[test]
fn an_order_number_that_a_spreadsheet_rounded_joins_no_payments() {
    let ordered = |order| CLEAN.replace("Description", "Order ID (metadata)").replace("Tea", order);
    assert_eq!(read(ordered("A-17")).unwrap()[1].order.as_deref(), Some("A-17"));
    assert_eq!(read(ordered("1.23457E+15")).unwrap()[1].order, None);
}
