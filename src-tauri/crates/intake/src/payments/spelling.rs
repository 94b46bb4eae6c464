//! A cell that can be read in two ways is settled by the rest of its file, or by a person.

use std::path::{Path, PathBuf};

use counterfoil_facts::money::Currency;
use counterfoil_facts::text::shorten;
use counterfoil_facts::{Code, Result, Time};

use super::amounts::{DecimalMark, Figure};
use super::dates::{DateOrder, DateSurvey, Stamp};
use super::layout::{Layout, is_known};
use crate::ImportChoices;
use crate::table::Table;

pub(super) struct Spelling {
    path: PathBuf,
    choices: ImportChoices,
    /// Takes a pass over the whole file, which Stripe's own spelling never needs.
    survey: Option<Survey>,
}

#[derive(Default)]
struct Survey {
    dates: DateSurvey,
    points: bool,
    commas: bool,
}

impl Spelling {
    pub fn new(path: &Path, choices: &ImportChoices) -> Self {
        Self { path: path.to_owned(), choices: choices.clone(), survey: None }
    }

    /// `None` for what is no date.
    pub fn time(&mut self, table: &Table, cell: &str) -> Result<Option<Time>> {
        let Some(stamp) = Stamp::parse(cell) else { return Ok(None) };
        if stamp.seconds.is_none() && !self.survey()?.dates.any_time_of_day {
            return Err(table.refuse(
                Code::InvalidInput,
                format!(
                    "the date {:?} has no time of day, nor has any other, so a duplicate cannot be \
                 told from a second purchase. Use the file as Stripe exported it.",
                    shorten(cell, 40)
                ),
            ));
        }
        let order = match stamp.order.or(self.choices.date_order) {
            Some(order) => order,
            None => self.survey()?.dates.order().map_err(|why| {
                let remedy = "Give the date order: --date-order dmy, mdy or ymd.";
                table.refuse(Code::AmbiguousDates, format!("the date {cell:?} {why}. {remedy}"))
            })?,
        };
        let time = stamp.time(order);
        let other = [DateOrder::Dmy, DateOrder::Mdy].into_iter().find_map(|it| stamp.time(it));
        if time.is_none() && other.is_some() {
            let why = format!("the date {cell:?} does not fit the date order that was given.");
            return Err(table.refuse(Code::AmbiguousDates, why));
        }
        Ok(time)
    }

    /// In minor units. `None` for what is no amount of that currency.
    pub fn amount(&mut self, table: &Table, cell: &str, currency: Currency) -> Result<Option<i64>> {
        let Some(figure) = Figure::parse(cell, currency) else { return Ok(None) };
        let mark = match self.choices.decimal {
            Some(mark) => Some(mark),
            None if !figure.is_ambiguous() => Some(DecimalMark::Point),
            None => match self.survey().map(|survey| (survey.points, survey.commas))? {
                (true, false) => Some(DecimalMark::Point),
                (false, true) => Some(DecimalMark::Comma),
                (false, false) => figure.usual_mark(currency),
                (true, true) => None,
            },
        };
        let mark = mark.ok_or_else(|| {
            let why = format!(
                "the amount {cell:?} is ambiguous: it could mean thousands or decimals. Give the \
                 decimal mark: --decimal point or comma."
            );
            table.refuse(Code::AmbiguousAmounts, why)
        })?;
        Ok(figure.minor_units(currency, mark))
    }

    fn survey(&mut self) -> Result<&Survey> {
        let survey = match &mut self.survey {
            Some(survey) => survey,
            none => none.insert(Survey::of(&self.path, &self.choices)?),
        };
        Ok(survey)
    }
}

impl Survey {
    fn of(path: &Path, choices: &ImportChoices) -> Result<Self> {
        let mut table = Table::open(path, choices.encoding.as_deref(), is_known)?;
        let layout = Layout::of(&table)?;
        let mut survey = Self::default();
        while table.advance()? {
            let currency = table.cell(layout.currency).parse().ok();
            let Some(currency) = currency.filter(|_| table.misshapen().is_none()) else { continue };
            for column in [layout.created, layout.refunded_at] {
                Stamp::parse(table.cell(column)).into_iter().for_each(|it| survey.dates.note(it));
            }
            for column in [layout.amount, layout.refunded, layout.fee] {
                match Figure::parse(table.cell(column), currency).and_then(|it| it.mark()) {
                    Some(DecimalMark::Point) => survey.points = true,
                    Some(DecimalMark::Comma) => survey.commas = true,
                    None => {}
                }
            }
        }
        Ok(survey)
    }
}
