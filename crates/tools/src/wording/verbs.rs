//! How each relation reads in a sentence.

use wherefore_schema::Relation;

/// A relation as it reads from its start, and from its end.
pub fn verbs(relation: Relation) -> (&'static str, &'static str) {
    use Relation::*;
    match relation {
        Owns => ("owns", "is owned by"),
        MemberOf => ("is a member of", "has as members"),
        PartOf => ("is part of", "includes"),
        ReportsTo => ("reports to", "manages"),
        OnCallFor => ("is on call for", "has on call"),
        WorkedOn => ("has worked on", "was worked on by"),
        DependsOn => ("depends on", "is needed by"),
        Uses => ("uses", "is used by"),
        Requires => ("requires", "is required by"),
        Publishes => ("publishes", "is published from"),
        CodeIn => ("has its code in", "holds the code of"),
        Decided => ("decided", "was decided by"),
        Authored => ("wrote", "was written by"),
        Supersedes => ("is said to supersede", "is said to be superseded by"),
        Amends => ("amends", "is amended by"),
        Contradicts => ("contradicts", "is contradicted by"),
        BasedOn => ("is based on", "is a basis of"),
        Affects => ("affects", "is affected by"),
        CausedBy => ("was caused by", "caused"),
        Resolved => ("resolved", "was resolved by"),
        Documents => ("documents", "is documented in"),
        Mentions => ("mentions", "is mentioned in"),
        RepliesTo => ("replies to", "has the reply"),
        Closes => ("closes", "is closed by"),
        Reverts => ("reverts", "is reverted by"),
        Reviewed => ("reviews", "is reviewed by"),
        AssignedTo => ("is assigned to", "is assigned"),
        Remediates => ("remediates", "is remediated by"),
        Cited => ("cited", "is cited by"),
        _ => ("is linked to", "is linked to"),
    }
}
