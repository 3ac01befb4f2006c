//! The names that fields go by.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Title,
    Number,
    Status,
    Date,
    /// When it was decided or took effect.
    Decided,
    Created,
    /// When an incident began.
    Began,
    Modified,
    Reviewed,
    /// When it stopped being in force.
    Ended,
    Authors,
    Deciders,
    Owners,
    Supersedes,
    SupersededBy,
    Amends,
    AmendedBy,
    /// Why it was withdrawn or ended, which may name its successor.
    EndedBecause,
    Requires,
    Related,
    Services,
    Severity,
    CausedBy,
    RootCause,
    ResolvedBy,
    Tags,
    Type,
    /// It tells a site generator what to do, and says nothing.
    Layout,
    Other,
}

impl Key {
    /// `name` is folded.
    #[rustfmt::skip]
    pub fn of(name: &str) -> Key {
        match name.strip_suffix(" s").unwrap_or(name) {
            "title" => Key::Title,
            "id" | "number" | "key" | "adr" | "adr id" | "adr number" | "kep number" | "rfc" | "rfc number" | "pep"
            | "eip" | "incident" | "incident id" | "incident number" | "incident key" | "decision id" => Key::Number,
            "status" | "state" | "adr status" | "decision status" | "current status" | "current state" | "rfc status"
            | "document status" | "proposal status" | "statut" | "estado" | "ステータス" | "状态" => Key::Status,
            "date" | "datum" | "fecha" | "日付" | "日期" | "published" | "publish date" | "date published" => Key::Date,
            "decided" | "decided on" | "decision date" | "date decided" | "date of decision" | "accepted on"
            | "date accepted" | "accepted date" | "approved on" | "date approved" | "approval date" | "approved date"
            | "effective" | "effective date" | "effective from" | "resolution" | "resolution date" => Key::Decided,
            "created" | "created on" | "created at" | "created date" | "creation date" | "date created" | "start date"
            | "proposed on" | "date proposed" | "proposal date" | "submitted" | "written" => Key::Created,
            "incident date" | "date of incident" | "incident start" | "start" | "started" | "started at" | "start time"
            | "start date time" | "outage date" | "occurred" | "occurred at" | "first detected" => Key::Began,
            "last modified" | "last updated" | "updated" | "modified" | "last update" | "lastmod" | "last edited"
            | "last edited time" | "updated at" | "revdate" | "date modified" => Key::Modified,
            "last reviewed" | "last reviewed on" | "reviewed" | "reviewed on" | "last review" | "last verified"
            | "last review date" | "last reviewed date" => Key::Reviewed,
            "deprecated on" | "deprecation date" | "date deprecated" | "superseded on" | "superseded date"
            | "date superseded" | "retired on" => Key::Ended,
            "author" | "authors" | "written by" | "created by" | "authored by" | "prepared by" | "proposed by"
            | "proposer" | "submitted by" | "by" | "driver" | "postmortem owner" | "postmortem author"
            | "drivers" | "driver d" => Key::Authors,
            "decider" | "deciders" | "decision maker" | "decision makers" | "decisionmakers" | "decided by"
            | "decision made by" | "approver" | "approvers" | "approved by" | "accepted by" | "delegate"
            | "pep delegate" | "bdfl delegate" | "signed off by" | "sign off" | "final approver" | "decision owners"
            | "approver a" | "authorised by" | "authorized by" => Key::Deciders,
            "owner" | "owners" | "owned by" | "owning sig" | "owning team" | "owning group" | "team" | "maintainer"
            | "maintainers" | "document owner" | "policy owner" | "decision owner" | "owner team" | "owner slack" => Key::Owners,
            "supersedes" | "supercedes" | "superseeds" | "supersede" | "replaces" | "obsoletes" | "deprecates" => {
                Key::Supersedes
            }
            "superseded by" | "superceded by" | "superseeded by" | "supersededby" | "superseded" | "replaced by"
            | "obsoleted by" | "deprecated by" | "successor" => Key::SupersededBy,
            "amends" => Key::Amends,
            "amended by" => Key::AmendedBy,
            "withdrawal reason" | "withdrawn reason" | "reason for withdrawal" | "withdrawn because" | "rejection reason"
            | "reason for rejection" | "deprecation reason" | "reason for deprecation" | "status reason" | "status note"
            | "reason" => Key::EndedBecause,
            "requires" | "depends on" | "builds on" => Key::Requires,
            "related" | "related issue" | "related issues" | "related adrs" | "related decisions" | "see also"
            | "ticket" | "tickets" | "issue" | "jira" | "technical story" | "other docs" | "based on" | "rfc pr"
            | "tracking issue" | "references" => Key::Related,
            "service" | "services" | "affects" | "affected" | "affected service" | "affected services"
            | "services affected" | "impacted services" | "services impacted" | "affected systems" | "systems affected"
            | "affected components" | "applies to services" => Key::Services,
            "severity" | "sev" | "incident severity" | "severity level" => Key::Severity,
            "caused by" | "causing service" => Key::CausedBy,
            "root cause" | "root causes" | "cause" => Key::RootCause,
            "resolved by" | "resolver" | "resolvers" | "fixed by" | "mitigated by" => Key::ResolvedBy,
            "tags" | "labels" | "keywords" => Key::Tags,
            "type" | "doc type" | "document type" => Key::Type,
            "layout" | "weight" | "slug" | "permalink" | "nav order" | "parent" | "order" | "toc" | "icon" | "image"
            | "draft" | "menu" | "aliases" | "linktitle" | "format" | "url" | "hide" | "apiversion" | "kind" => {
                Key::Layout
            }
            name if ["sidebar", "hide ", "toc", "nav ", "has "].iter().any(|start| name.starts_with(start)) => Key::Layout,
            _ => Key::Other,
        }
    }

    pub fn is_known(self) -> bool {
        !matches!(self, Key::Other | Key::Layout)
    }
}
