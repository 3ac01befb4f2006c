//! How each relation reads. The web page's table is generated from this one.

use serde::Serialize;
use wherefore_schema::Relation;

/// Each pair is the words from the relation's start, and from its end.
#[derive(Serialize)]
pub struct Verbs {
    /// In a sentence: "is owned by".
    pub sentence: (&'static str, &'static str),
    /// On an arrow or over a list: "owned by".
    pub label: (&'static str, &'static str),
}

impl Verbs {
    pub fn of(relation: Relation) -> Verbs {
        use Relation::*;
        let (sentence, label) = match relation {
            Owns => (("owns", "is owned by"), ("owns", "owned by")),
            MemberOf => (("is a member of", "has as members"), ("member of", "has member")),
            PartOf => (("is part of", "includes"), ("part of", "includes")),
            ReportsTo => (("reports to", "manages"), ("reports to", "manages")),
            OnCallFor => (("is on call for", "has on call"), ("on call for", "on call")),
            WorkedOn => (("has worked on", "was worked on by"), ("worked on", "worked on by")),
            DependsOn => (("depends on", "is needed by"), ("depends on", "needed by")),
            Uses => (("uses", "is used by"), ("uses", "used by")),
            Requires => (("requires", "is required by"), ("requires", "required by")),
            Publishes => (("publishes", "is published from"), ("publishes", "published from")),
            CodeIn => (("has its code in", "holds the code of"), ("has code in", "holds the code of")),
            Decided => (("decided", "was decided by"), ("decided", "decided by")),
            Authored => (("wrote", "was written by"), ("wrote", "written by")),
            Supersedes => (("is said to supersede", "is said to be superseded by"), ("supersedes", "superseded by")),
            Amends => (("amends", "is amended by"), ("amends", "amended by")),
            Contradicts => (("contradicts", "is contradicted by"), ("contradicts", "contradicted by")),
            BasedOn => (("is based on", "is a basis of"), ("based on", "basis of")),
            Affects => (("affects", "is affected by"), ("affects", "affected by")),
            CausedBy => (("was caused by", "caused"), ("caused by", "caused")),
            Resolved => (("resolved", "was resolved by"), ("resolved", "resolved by")),
            Documents => (("documents", "is documented in"), ("documents", "documented in")),
            Mentions => (("mentions", "is mentioned in"), ("mentions", "mentioned in")),
            RepliesTo => (("replies to", "has the reply"), ("replies to", "has reply")),
            Closes => (("closes", "is closed by"), ("closes", "closed by")),
            Reverts => (("reverts", "is reverted by"), ("reverts", "reverted by")),
            Reviewed => (("reviews", "is reviewed by"), ("reviewed", "reviewed by")),
            AssignedTo => (("is assigned to", "is assigned"), ("assigned to", "assignee of")),
            Remediates => (("remediates", "is remediated by"), ("revisits", "revisited in")),
            Cited => (("cited", "is cited by"), ("cited", "cited by")),
            _ => (("is linked to", "is linked to"), ("linked to", "linked to")),
        };
        Verbs { sentence, label }
    }
}

/// A relation in a sentence, from its start and from its end.
pub fn verbs(relation: Relation) -> (&'static str, &'static str) {
    Verbs::of(relation).sentence
}
