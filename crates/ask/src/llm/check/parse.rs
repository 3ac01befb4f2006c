//! From tokens to what a sentence claims. The grammar is small, and what it can't read fails.

use super::{
    tokens::{Bound, Mark, Thing, Token},
    vocabulary::Phrase,
};

/// Each of `from` stands in the relation to each of `to`.
#[derive(Clone, Debug)]
pub struct Related {
    pub from: Vec<Thing>,
    pub key: String,
    pub to: Vec<Thing>,
    pub manner: Manner,
}

#[derive(Clone, Debug)]
pub struct Measured {
    pub of: Vec<Thing>,
    pub label: Option<String>,
    pub value: String,
    pub manner: Manner,
}

/// When and how something is said to hold.
#[derive(Clone, Debug, Default)]
pub struct Manner {
    pub marks: Vec<Mark>,
    pub dates: Vec<(Bound, String)>,
    /// The verb's own tense.
    is_past: Option<bool>,
}

impl Manner {
    pub fn has(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub fn is_past(&self) -> bool {
        let is_perfect = self.has(Mark::Has) || self.has(Mark::Is);
        [Mark::Was, Mark::Had, Mark::Formerly].iter().any(|mark| self.has(*mark))
            || (self.is_past == Some(true) && !is_perfect)
    }
}

#[derive(Debug, Default)]
pub struct Claims {
    pub related: Vec<Related>,
    pub measured: Vec<Measured>,
}

pub fn parse(tokens: &[Token]) -> Option<Claims> {
    let mut claims = Claims::default();
    let (mut main, mut rest) = (Vec::new(), tokens);
    // What is in brackets is a sentence about the name before it.
    while let Some(open) = rest.iter().position(|token| *token == Token::Open) {
        let close = open + rest[open..].iter().position(|token| *token == Token::Close)?;
        main.extend_from_slice(&rest[..open]);
        let aside = &rest[open + 1..close];
        match main.last() {
            _ if aside.iter().all(|token| matches!(token, Token::Date(..) | Token::Mark(_))) => {
                main.extend_from_slice(aside)
            }
            Some(name @ Token::Thing(_)) => Parser::read(&[std::slice::from_ref(name), aside].concat(), &mut claims)?,
            _ => return None,
        }
        rest = &rest[close + 1..];
    }
    main.extend_from_slice(rest);
    Parser::read(&main, &mut claims)?;
    Some(claims)
}

struct Parser<'p> {
    rest: &'p [Token],
    claims: &'p mut Claims,
    /// The last things that were named.
    last: Vec<Thing>,
}

impl Parser<'_> {
    fn read(tokens: &[Token], claims: &mut Claims) -> Option<()> {
        let mut parser = Parser { rest: tokens, claims, last: Vec::new() };
        while !parser.rest.is_empty() {
            parser.clause()?;
        }
        Some(())
    }

    fn take(&mut self, token: &Token) -> bool {
        let is_next = self.rest.first() == Some(token);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    fn manner(&mut self, manner: &mut Manner) {
        loop {
            match self.rest {
                [Token::Mark(mark), ..] => manner.marks.push(*mark),
                [Token::Date(bound, date), ..] => manner.dates.push((*bound, date.clone())),
                _ => return,
            }
            self.rest = &self.rest[1..];
        }
    }

    /// Adverbs and dates after a relation. An "is" there starts another.
    fn trailing(&mut self, manner: &mut Manner) {
        loop {
            let length = match self.rest {
                [Token::Mark(mark @ (Mark::Now | Mark::Formerly | Mark::Directly | Mark::Indirectly)), ..] => {
                    manner.marks.push(*mark);
                    1
                }
                [Token::Comma, Token::Date(..), after @ ..] if !matches!(after.first(), Some(Token::Thing(_))) => 1,
                [Token::Date(bound, date), ..] => {
                    manner.dates.push((*bound, date.clone()));
                    1
                }
                _ => return,
            };
            self.rest = &self.rest[length..];
        }
    }

    /// `a, b and c`. An object stops before a name that starts a clause of its own.
    fn things(&mut self, is_object: bool) -> Option<Vec<Thing>> {
        let [Token::Thing(first), rest @ ..] = self.rest else { return None };
        let mut things = vec![first.clone()];
        self.rest = rest;
        while let [Token::Comma, Token::And, Token::Thing(next), rest @ ..]
        | [Token::Comma | Token::And, Token::Thing(next), rest @ ..] = self.rest
        {
            let starts_one = match rest.first() {
                Some(
                    Token::Verb(_) | Token::Possessive | Token::Mark(Mark::Is | Mark::Was | Mark::Has | Mark::Had),
                ) => true,
                Some(Token::Mark(_)) => matches!(rest.get(1), Some(Token::Verb(_))),
                _ => false,
            };
            if is_object && starts_one {
                break;
            }
            things.push(next.clone());
            self.rest = rest;
        }
        self.last.clone_from(&things);
        Some(things)
    }

    fn relate(&mut self, subject: Vec<Thing>, phrase: &Phrase, object: Vec<Thing>, mut manner: Manner) -> Option<()> {
        self.trailing(&mut manner);
        manner.is_past = phrase.is_past;
        let (from, to) = if phrase.is_forward { (subject, object) } else { (object, subject) };
        let claim = Related { from, key: phrase.key.clone(), to, manner };
        // "3 services depend on it: a, b and c" says so of each.
        if self.take(&Token::Colon) {
            let (named, mut each) = (self.things(true)?, claim.clone());
            *[&mut each.from, &mut each.to].into_iter().find(|side| matches!(side[..], [Thing::Count(..)]))? = named;
            self.claims.related.push(each);
        }
        self.claims.related.push(claim);
        Some(())
    }

    fn clause(&mut self) -> Option<()> {
        let mut manner = Manner::default();
        self.manner(&mut manner);
        self.take(&Token::Comma);
        self.manner(&mut manner);
        let topic = match self.rest {
            // The owner of A is B.
            [named @ (Token::Noun(_) | Token::Label(_)), Token::Of, rest @ ..] => {
                self.rest = rest;
                let of = self.things(false)?;
                self.equation(named, &of, manner)?;
                // What follows could be about either.
                Vec::new()
            }
            _ => {
                let subject = self.things(false)?;
                if self.take(&Token::Possessive) {
                    // A's owner is B.
                    self.manner(&mut manner);
                    let (named, rest) = self.rest.split_first()?;
                    self.rest = rest;
                    self.equation(named, &subject, manner)?;
                    Vec::new()
                } else {
                    if !matches!(self.rest, [Token::Comma, Token::Which, ..]) || !manner.dates.is_empty() {
                        self.predicate(&subject, manner)?;
                    }
                    subject
                }
            }
        };
        self.continuations(&topic)
    }

    fn equation(&mut self, named: &Token, of: &[Thing], mut manner: Manner) -> Option<()> {
        self.manner(&mut manner);
        match (named, self.rest) {
            _ if !manner.has(Mark::Is) && !manner.has(Mark::Was) && !manner.has(Mark::Has) => None,
            (Token::Noun(phrase), _) => {
                let holder = self.things(true)?;
                self.relate(holder, phrase, of.into(), manner)
            }
            (Token::Label(label), [Token::Value(value), rest @ ..]) => {
                self.rest = rest;
                self.measure(of, Some(label), value, manner)
            }
            _ => None,
        }
    }

    /// Further predicates, until the sentence ends or another subject begins.
    fn continuations(&mut self, topic: &[Thing]) -> Option<()> {
        let mut subject = topic.to_vec();
        while !self.rest.is_empty() {
            let (comma, and) = (self.take(&Token::Comma), self.take(&Token::And));
            let mut after =
                self.rest.iter().skip_while(|token| matches!(token, Token::Mark(_) | Token::Date(..) | Token::Comma));
            let has_aux = matches!(self.rest.first(), Some(Token::Mark(Mark::Is | Mark::Was | Mark::Has | Mark::Had)));
            let starts_clause = !has_aux
                && match after.next() {
                    Some(Token::Thing(_)) => true,
                    Some(Token::Noun(_) | Token::Label(_)) => after.next() == Some(&Token::Of),
                    _ => false,
                };
            if self.take(&Token::Semicolon) || (starts_clause && (comma || and)) {
                return Some(());
            }
            let is_finite = has_aux || matches!(self.rest, [Token::Verb(Phrase { is_past: Some(_), .. }), ..]);
            if self.take(&Token::Which) || (comma && !and && !is_finite && self.rest.first() != Some(&Token::With)) {
                subject.clone_from(&self.last);
            } else if self.take(&Token::With) || comma {
                subject = topic.into();
            } else if !and {
                return None;
            }
            self.predicate(&subject, Manner::default())?;
        }
        Some(())
    }

    fn predicate(&mut self, subject: &[Thing], mut manner: Manner) -> Option<()> {
        self.manner(&mut manner);
        let is_copula = manner.has(Mark::Is) || manner.has(Mark::Was);
        let tokens = self.rest;
        self.rest = tokens.get(1..).filter(|_| !subject.is_empty())?;
        match tokens {
            // "A is owned B" is no sentence.
            [Token::Verb(Phrase { is_past: Some(_), .. }), ..] if is_copula => None,
            [Token::Verb(phrase), ..] | [Token::Noun(phrase), Token::Of, ..] => {
                _ = self.take(&Token::Of) || self.take(&Token::Colon) || self.take(&Token::Which);
                let object = self.things(true)?;
                self.relate(subject.into(), phrase, object, manner)
            }
            // A is B's owner.
            [Token::Thing(of), Token::Possessive, rest @ ..] if is_copula => {
                self.rest = rest;
                self.manner(&mut manner);
                let [Token::Noun(phrase), rest @ ..] = self.rest else { return None };
                self.rest = rest;
                self.relate(subject.into(), phrase, vec![of.clone()], manner)
            }
            // A has 3 dependents.
            [Token::Value(n), Token::Noun(phrase), rest @ ..] if manner.has(Mark::Has) || manner.has(Mark::Had) => {
                self.rest = rest;
                self.relate(vec![Thing::Count(n.parse().ok()?, None)], phrase, subject.into(), manner)
            }
            [Token::Value(value), Token::Label(label), rest @ ..]
            | [Token::Label(label), Token::Of, Token::Value(value), rest @ ..]
            | [Token::Label(label), Token::Value(value) | Token::Date(Bound::On, value), rest @ ..] => {
                self.rest = rest;
                self.measure(subject, Some(label), value, manner)
            }
            [Token::Value(value), ..] if !value.starts_with(char::is_numeric) => {
                self.measure(subject, None, value, manner)
            }
            _ => None,
        }
    }

    fn measure(&mut self, of: &[Thing], label: Option<&String>, value: &str, manner: Manner) -> Option<()> {
        self.last = of.into();
        self.claims.measured.push(Measured { of: of.into(), label: label.cloned(), value: value.into(), manner });
        Some(())
    }
}
