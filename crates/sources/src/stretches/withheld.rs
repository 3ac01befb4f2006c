//! Lines of settings that hold what is left out of tables too: pay, bank details, a home address.

use std::{cell::RefCell, collections::HashMap, sync::LazyLock};

use regex::Regex;

use crate::{personal, secrets};

/// Goes through a file's lines in order.
#[derive(Default)]
pub(super) struct Withheld {
    /// The indentation of the withheld key that the next lines may be nested under.
    under: Option<usize>,
}

impl Withheld {
    /// A service may be called `pay`, so an address, a switch and a small number below such a key all stay.
    pub fn has(&mut self, line: &str) -> bool {
        static PAIR: LazyLock<Regex> =
            LazyLock::new(|| crate::pattern(r#"([A-Za-z][A-Za-z0-9_ -]*)["']?[ \t]*[:=][ \t]*([^,}\r\n]*)"#));
        static AMOUNT: LazyLock<Regex> =
            LazyLock::new(|| crate::pattern(r"[:=-] *\S?[$€£]? ?[0-9]{2,3}(?:[,._ ]?[0-9]{3}|[kK])\S{0,4}\s*$"));
        let indent = line.len() - line.trim_start().len();
        self.under = self.under.filter(|outer| indent > *outer || line.trim().is_empty());
        let mut has = self.under.is_some() && AMOUNT.is_match(line);
        for pair in PAIR.captures_iter(line).filter(|pair| is_private(&pair[1])) {
            match pair[2].trim().trim_matches(['"', '\'']) {
                "" | "{" | "[" => self.under = self.under.or(Some(indent)),
                "true" | "false" => {}
                value => has |= !["://", "${", "{{"].iter().any(|mark| value.contains(mark)),
            }
        }
        has
    }
}

/// Secrets are known by their values too, so a line that only names one stays. Keys repeat, and judging one is slow.
fn is_private(key: &str) -> bool {
    const MOST_KEPT: usize = 50_000;
    thread_local!(static JUDGED: RefCell<HashMap<String, bool>> = RefCell::default());
    JUDGED.with_borrow_mut(|judged| {
        if judged.len() > MOST_KEPT {
            judged.clear();
        }
        judged.get(key).copied().unwrap_or_else(|| {
            *judged.entry(key.into()).or_insert(personal::is_withheld(key) && !secrets::is_label(key))
        })
    })
}
