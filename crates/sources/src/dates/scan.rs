//! The grammar of written dates.

use wherefore_schema::Time;

use super::names;

#[derive(Clone, Copy, Debug)]
pub struct Written {
    pub day: Day,
    /// Seconds from the start of that day in UTC.
    pub clock: Option<i64>,
    /// Whether a zone or an offset is written. If not, `clock` is the time as written.
    pub has_zone: bool,
}

/// `None` stands for a day that the calendar doesn't have.
#[derive(Clone, Copy, Debug)]
pub enum Day {
    Certain(Option<Time>),
    Numeric { day_first: Option<Time>, month_first: Option<Time>, dotted: bool },
}

/// The date that a field starts with. A remark may follow.
pub fn whole(text: &str) -> Option<Written> {
    let start = Cursor { rest: text, in_prose: false, has_zone: false };
    let mut cursor = start;
    match cursor.attempt(Cursor::date) {
        Some(written) => {
            let mut after = cursor;
            after.skip(&[' ', 'T']);
            let has_broken_clock = after.number(1, 2).is_some() && after.eat(':');
            (!has_broken_clock).then_some(written)
        }
        None => cursor.month_only().filter(|_| cursor.rest.is_empty()),
    }
}

/// The date that `text` starts with, and its length, leaving out forms that prose uses for other things.
pub fn in_prose(text: &str) -> Option<(Written, usize)> {
    let mut cursor = Cursor { rest: text, in_prose: true, has_zone: false };
    Some((cursor.date()?, text.len() - cursor.rest.len()))
}

/// The day that `text` starts with, in digits with the year first, and its length.
pub fn in_name(text: &str) -> Option<(Time, usize)> {
    let mut cursor = Cursor { rest: text, in_prose: true, has_zone: false };
    let Day::Certain(day) = cursor.year_first()? else { return None };
    let length = text.len() - cursor.rest.len();
    (length == 8 && text.as_bytes()[4].is_ascii_digit() || length == 10).then_some((day?, length))
}

pub fn is_clock(text: &str) -> bool {
    let mut cursor = Cursor { rest: text, in_prose: false, has_zone: false };
    cursor.clock().is_some() && (cursor.rest.is_empty() || cursor.rest.starts_with([' ', 'Z', '+']))
}

const SPACES: &[char] = &[' ', '\t', '\u{a0}', '\u{202f}'];
const DASHES: &[char] = &['-', '\u{2010}', '\u{2011}', '–'];

#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a str,
    in_prose: bool,
    has_zone: bool,
}

impl Cursor<'_> {
    /// Moves on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    fn eat(&mut self, c: char) -> bool {
        self.one_of(&[c]).is_some()
    }

    fn one_of(&mut self, chars: &[char]) -> Option<char> {
        let c = self.rest.chars().next().filter(|c| chars.contains(c))?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn skip(&mut self, chars: &[char]) {
        self.rest = self.rest.trim_start_matches(chars);
    }

    /// A whole run of digits, of a length in this range.
    fn number(&mut self, shortest: usize, longest: usize) -> Option<u32> {
        let length = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let number = self.rest[..length].parse().ok().filter(|_| (shortest..=longest).contains(&length))?;
        self.rest = &self.rest[length..];
        Some(number)
    }

    fn word(&mut self) -> Option<String> {
        let length = self.rest.find(|c: char| !c.is_alphabetic()).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        (1..=24).contains(&length).then(|| word.to_lowercase())
    }

    fn one_word_of(&mut self, words: &[&str]) -> bool {
        self.attempt(|c| c.word().filter(|word| words.contains(&word.as_str()))).is_some()
    }

    fn separator(&mut self) -> Option<char> {
        self.one_of(DASHES).map(|_| '-').or_else(|| self.one_of(&['/', '.', '_']))
    }

    /// What may stand between a month's name and the numbers around it. Says whether it is a dash or slash.
    fn gap(&mut self) -> bool {
        self.one_of(&['.', ',']);
        let tight = self.one_of(DASHES).is_some() || self.one_of(&['/', '_']).is_some();
        self.skip(SPACES);
        if self.one_word_of(&["of", "de", "del"]) {
            self.skip(SPACES);
        }
        tight
    }

    fn year(&mut self, short_allowed: bool) -> Option<i32> {
        let short = |c: &mut Self| {
            let marked = c.one_of(&['\'', '’']).is_some();
            let is_hour = |rest: &str| matches!(rest.as_bytes(), [b':', b'0'..=b'9', ..]);
            let year = c.number(2, 2).filter(|_| (short_allowed || marked) && !is_hour(c.rest))?;
            Some(if year < 70 { 2000 + year } else { 1900 + year })
        };
        let years = if self.in_prose { 1970..=2199 } else { 1900..=9998 };
        let long = self.attempt(|c| c.number(4, 4).filter(|year| years.contains(year)));
        long.or_else(|| self.attempt(short)).map(|year| year as i32)
    }

    fn day_of_month(&mut self) -> Option<u32> {
        let day = self.number(1, 2)?;
        self.one_word_of(&["st", "nd", "rd", "th", "er", "º"]);
        Some(day)
    }

    fn date(&mut self) -> Option<Written> {
        self.attempt(|c| {
            c.word().filter(|word| names::is_weekday(word))?;
            c.skip(&[',', '.', ' ']);
            c.one_word_of(&["the", "den"]).then(|| c.skip(SPACES));
            Some(())
        });
        if let Some(written) = self.attempt(Cursor::clock_before_year) {
            return Some(written);
        }
        let forms = [Cursor::year_first, Cursor::numeric, Cursor::day_then_month, Cursor::month_then_day];
        let day = forms.into_iter().find_map(|form| self.attempt(form))?;
        let clock = self.attempt(Cursor::clock_after_date);
        (!self.rest.starts_with(char::is_alphanumeric)).then_some(Written { day, clock, has_zone: self.has_zone })
    }

    fn year_first(&mut self) -> Option<Day> {
        if let Some(digits) = self.number(8, 8) {
            let day = Time::from_ymd((digits / 10_000) as i32, digits / 100 % 100, digits % 100);
            return (day.is_some() && (1990..2100).contains(&(digits / 10_000))).then_some(Day::Certain(day));
        }
        let year = self.year(false)?;
        if self.eat('年') {
            let month = self.number(1, 2).filter(|_| self.eat('月'))?;
            let day = self.number(1, 2).filter(|_| self.eat('日'))?;
            return Some(Day::Certain(Time::from_ymd(year, month, day)));
        }
        let named = self.attempt(|c| {
            c.gap();
            let month = c.word().filter(|word| !names::is_everyday_word(word)).and_then(|word| names::month(&word))?;
            c.gap();
            Some((month, c.day_of_month()?))
        });
        let (month, day) = named.or_else(|| {
            let separator = self.separator()?;
            let month = self.number(1, 2)?;
            self.separator().filter(|second| *second == separator)?;
            Some((month, self.number(1, 2)?))
        })?;
        Some(Day::Certain(Time::from_ymd(year, month, day)))
    }

    fn numeric(&mut self) -> Option<Day> {
        let first = self.number(1, 2)?;
        let separator = self.separator()?;
        let dotted = separator == '.';
        let spaced = dotted && self.eat(' ');
        let second = self.number(1, 2)?;
        self.separator().filter(|next| *next == separator && (!spaced || self.eat(' ')))?;
        // In prose, 1.2.23 is a version.
        let year = self.year(!self.in_prose || separator == '/')?;
        let (day_first, month_first) = (Time::from_ymd(year, second, first), Time::from_ymd(year, first, second));
        Some(Day::Numeric { day_first, month_first, dotted })
    }

    fn day_then_month(&mut self) -> Option<Day> {
        let day = self.day_of_month()?;
        let tight = self.gap();
        let word = self.word().filter(|word| tight || !self.in_prose || !names::is_everyday_word(word))?;
        let month = names::month(&word)?;
        let tight = self.gap();
        let year = self.year(tight || !self.in_prose)?;
        Some(Day::Certain(Time::from_ymd(year, month, day)))
    }

    fn month_and_day(&mut self) -> Option<(u32, u32)> {
        let word = self.word().filter(|word| !self.in_prose || !names::is_everyday_word(word))?;
        let month = names::month(&word)?;
        self.gap();
        Some((month, self.day_of_month()?))
    }

    fn month_then_day(&mut self) -> Option<Day> {
        let (month, day) = self.month_and_day()?;
        let tight = self.gap();
        Some(Day::Certain(Time::from_ymd(self.year(tight || !self.in_prose)?, month, day)))
    }

    /// `Mar 3 14:05:09 2025 +0100`, as git and `date` print it.
    fn clock_before_year(&mut self) -> Option<Written> {
        let (month, day) = self.month_and_day()?;
        let clock = self.clock_after_date()?;
        self.skip(SPACES);
        let day = Day::Certain(Time::from_ymd(self.year(false)?, month, day));
        let clock = Some(clock - self.attempt(Cursor::zone).unwrap_or(0));
        Some(Written { day, clock, has_zone: self.has_zone })
    }

    fn month_only(&mut self) -> Option<Written> {
        let named = self.attempt(|c| {
            let month = names::month(&c.word()?)?;
            c.gap();
            Some((c.year(false)?, month))
        });
        let (year, month) = named
            .or_else(|| self.attempt(|c| Some((c.year(false)?, c.separator().and_then(|_| c.number(2, 2))?))))
            .or_else(|| {
                let month = self.number(1, 2)?;
                Some((self.separator().and_then(|_| self.year(false))?, month))
            })?;
        Some(Written { day: Day::Certain(Time::from_ymd(year, month, 1)), clock: None, has_zone: false })
    }

    fn clock_after_date(&mut self) -> Option<i64> {
        if self.one_of(&['T', 't']).is_some() {
            if let Some(digits) = self.number(6, 6).map(i64::from) {
                let seconds = digits / 10_000 * 3600 + digits / 100 % 100 * 60 + digits % 100;
                return Some(seconds - self.attempt(Cursor::zone).unwrap_or(0));
            }
        } else {
            self.eat(',');
            self.skip(SPACES);
            if self.one_word_of(&["at", "um", "à", "om", "kl"]) || self.one_of(&['@', '-']).is_some() {
                self.skip(&['.', ' ']);
            }
        }
        Some(self.clock()? - self.attempt(Cursor::zone).unwrap_or(0))
    }

    fn clock(&mut self) -> Option<i64> {
        let hour = self.number(1, 2)?;
        let minute = self.attempt(|c| c.one_of(&[':', 'h']).and_then(|_| c.number(2, 2)));
        let second = self.attempt(|c| c.one_of(&[':']).and_then(|_| c.number(2, 2)));
        if second.is_some() {
            self.attempt(|c| c.one_of(&['.', ',']).and_then(|_| c.number(1, 9)));
        }
        let afternoon = self.attempt(|c| {
            c.skip(SPACES);
            let half = c.one_of(&['a', 'A', 'p', 'P'])?;
            let dotted = c.eat('.');
            c.skip(if dotted { SPACES } else { &[] });
            c.one_word_of(&["m"]).then(|| dotted && c.eat('.'))?;
            Some(matches!(half, 'p' | 'P'))
        });
        let hour = match afternoon {
            Some(afternoon) if hour <= 12 => hour % 12 + if afternoon { 12 } else { 0 },
            _ => minute.map(|_| hour)?,
        };
        let (minute, second) = (minute.unwrap_or(0), second.unwrap_or(0));
        let seconds = i64::from(hour * 3600 + minute * 60 + second);
        (seconds <= Time::DAY && minute < 60 && second <= 60).then_some(seconds)
    }

    /// Seconds east of UTC.
    fn zone(&mut self) -> Option<i64> {
        let spaced = self.rest.starts_with(SPACES);
        self.skip(SPACES);
        let named = self.attempt(|c| {
            let (bracketed, capitals) = (c.eat('('), c.rest.starts_with(|c: char| c.is_ascii_uppercase()));
            let minutes = names::zone(&c.word()?).filter(|minutes| capitals || *minutes == 0)?;
            (!bracketed || c.eat(')')).then_some(minutes)
        });
        let offset = self.attempt(|c| {
            let sign = if c.one_of(&['+', '-', '−'])? == '+' { 1 } else { -1 };
            let (hours, minutes) = match c.number(4, 4) {
                Some(digits) => (digits / 100, digits % 100),
                None => (c.number(1, 2)?, c.attempt(|c| c.one_of(&[':']).and_then(|_| c.number(2, 2))).unwrap_or(0)),
            };
            // In prose, 09:00-10:20 is a span.
            let is_span = c.in_prose && sign < 0 && !spaced && named.is_none() && minutes % 30 != 0;
            (hours <= 14 && minutes < 60 && !is_span).then_some(sign * i64::from(hours * 60 + minutes))
        });
        self.has_zone = true;
        offset.or(named).map(|minutes| minutes * 60)
    }
}
