#![no_main]

use wherefore_schema::Time;
use wherefore_sources::{DateOrder, dates};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let found = dates::find(text).into_iter().filter_map(|found| found.time(Some(DateOrder::DayFirst)).ok());
    for time in found.chain(dates::parse(text, None)).chain(Time::parse_as_of(text)) {
        time.plus_days(1).date();
    }
});
