//! Text made safe for a terminal, and coloured. Sources' control characters never get past here.

use anstyle::{AnsiColor, Style};

/// Control characters but for line breaks and tabs, and those that reorder text.
pub fn is_unsafe(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace(is_unsafe, "\u{fffd}")
}

/// On one line.
pub fn line(text: &str) -> String {
    plain(text).replace(['\n', '\t'], " ")
}

fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", plain(text))
}

pub fn strong(text: &str) -> String {
    styled(Style::new().bold(), text)
}

pub fn faint(text: &str) -> String {
    styled(Style::new().dimmed(), text)
}

pub fn link(text: &str) -> String {
    styled(AnsiColor::Cyan.on_default(), text)
}

pub fn warning(text: &str) -> String {
    styled(AnsiColor::Yellow.on_default(), text)
}

pub fn bad(text: &str) -> String {
    styled(AnsiColor::Red.on_default().bold(), text)
}
