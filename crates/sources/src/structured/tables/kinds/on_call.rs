//! On-call schedules.

use std::collections::{BTreeSet, HashMap};

use wherefore_schema::{Kind, Relation, Time, detail, text};

use crate::{
    Reading,
    structured::tables::{
        parties,
        record::{Record, Table},
        row::Trouble,
    },
};

/// How long a schedule's only shift is taken to be, if it has no end.
const USUAL_SHIFT_DAYS: i64 = 7;

#[derive(Default)]
pub struct Schedule {
    /// By rota.
    starts: HashMap<String, BTreeSet<Time>>,
    /// Monday to Sunday includes the Sunday; Monday to the next shift's Monday does not include that one.
    includes_last_day: bool,
}

fn rota(record: &Record<'_>) -> String {
    record.get("team").or(record.get("service")).map_or(String::new(), |said| text::key(said.text))
}

impl Schedule {
    pub fn survey(table: &Table<'_>) -> Result<Schedule, Trouble> {
        let (mut schedule, mut ends) = (Schedule::default(), Vec::new());
        table.each(&mut |record| {
            if let Some((Some(start), end)) = record.period() {
                schedule.starts.entry(rota(record)).or_default().insert(start);
                ends.extend(end.filter(|end| *end > start).map(|end| (rota(record), end)));
            }
        })?;
        schedule.includes_last_day = !ends.iter().any(|(rota, end)| schedule.starts[rota].contains(end));
        Ok(schedule)
    }

    pub fn say(&self, record: &Record<'_>, out: &mut Reading<'_>) -> Option<()> {
        let (start, end) = record.period()?;
        let is_whole_day =
            |end: Time| end == end.start_of_day() && record.get("end").is_some_and(|e| !e.text.contains(':'));
        let end = match (start, end) {
            (_, Some(end)) if is_whole_day(end) && (self.includes_last_day || start == Some(end)) => {
                Some(end.plus_days(1))
            }
            (Some(start), None) => self.handover(record, start),
            _ => end,
        };
        let mut covered: Vec<_> = record.list("team").iter().map(|team| parties::team(team, out)).collect();
        covered.extend(record.list("service").iter().map(|service| service.refer(Kind::Service, out)));
        if covered.is_empty() {
            record.need("team")?;
        }
        let role = record.get("role").map(|said| said.text.to_lowercase());
        let has_both = record.table.layout.has("secondary");
        let shifts = [
            (parties::subjects(record, out), role.as_deref()),
            (parties::people_in(record, "primary", out), role.as_deref().or(has_both.then_some("primary"))),
            (parties::people_in(record, "secondary", out), Some("secondary")),
        ];
        for (people, role) in shifts {
            for ((person, evidence), covered) in people.iter().flat_map(|one| covered.iter().map(move |id| (one, id))) {
                let shift = out.link(person, Relation::OnCallFor, covered, evidence.clone()).during(start, end);
                if let Some(role) = role {
                    shift.with(detail::ROLE, role);
                }
            }
        }
        Some(())
    }

    /// When the next shift starts. The last is as long as the one before it, unless its end was left open.
    fn handover(&self, record: &Record<'_>, start: Time) -> Option<Time> {
        let starts = self.starts.get(&rota(record))?;
        let length = starts.range(..start).next_back().map_or(USUAL_SHIFT_DAYS * Time::DAY, |last| start.0 - last.0);
        let usual = (!record.table.layout.has("end")).then_some(Time(start.0 + length));
        starts.range(Time(start.0 + 1)..).next().copied().or(usual)
    }
}
