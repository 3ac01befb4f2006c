//! The kinds of table, their fields, and the headers that people write for them.

use serde::{Deserialize, Serialize};
use wherefore_schema::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TableKind {
    // In the order in which they are tried: those that ask the most of a header come first.
    Facts,
    Incidents,
    Decisions,
    #[serde(alias = "on_call")]
    OnCall,
    Contributions,
    Memberships,
    Projects,
    Dependencies,
    Services,
    People,
    Teams,
    /// Not to be read or reported.
    Ignore,
}

/// A field's name in a mapping, and its headers without case, spacing or punctuation. The name is one of them.
pub type Field = (&'static str, &'static str);

const START: Field = (
    "start",
    "from since startdate starts started begin begins begindate validfrom effectivefrom fromdate datefrom startat startsat starttime joined joindate datejoined joinedon von",
);
const END: Field = (
    "end",
    "to until till enddate ends ended finish validto validuntil effectiveto todate dateto endat endsat endtime left leftdate dateleft lefton bis",
);
const PERSON: Field = (
    "person",
    "name fullname personname member membername teammember employee employeename user engineer developer contributor who staff",
);
const EMAIL: Field = (
    "email",
    "emailaddress mail workemail primaryemail businessemail companyemail useremail personemail memberemail userprincipalname",
);
const HANDLE: Field = (
    "handle",
    "github githubhandle githubusername githubuser githublogin githubid gitlab gitlabhandle gitlabusername login username",
);
const TEAM: Field = ("team", "teams teamname squad group groupname crew");
const SERVICES: Field = (
    "services",
    "service servicename component components system systems application applications affects affected affectedservice affectedservices servicesaffected impactedservices impactedservice servicesimpacted affectedsystems uses servicesused",
);
const STATUS: Field = ("status", "state");
const DEPENDS_ON: Field = ("depends_on", "dependency dependencies dependsupon needs requires uses calls deps");

impl TableKind {
    pub const READ: [TableKind; 11] = {
        use TableKind::*;
        [
            Facts,
            Incidents,
            Decisions,
            OnCall,
            Contributions,
            Memberships,
            Projects,
            Dependencies,
            Services,
            People,
            Teams,
        ]
    };

    pub fn name(self) -> String {
        if self == TableKind::OnCall { "on-call".into() } else { format!("{self:?}").to_lowercase() }
    }

    #[rustfmt::skip]
    pub fn fields(self) -> &'static [Field] {
        match self {
            TableKind::People => &[
                ("name", "fullname displayname person employee employeename realname member staffname"),
                ("first_name", "givenname forename"), ("last_name", "surname familyname"), EMAIL, HANDLE,
                ("title", "jobtitle role position job designation"), TEAM, ("department", "dept division"),
                ("location", "office"), ("timezone", "tz"), ("slack", "slackid slackuserid slackmemberid"),
                ("manager", "reportsto linemanager supervisor managername manageremail managersemail boss"),
                ("employee_id", "id employeenumber employeeno staffid personid userid"), ("manager_id", "supervisorid"),
                ("start", "startdate started hiredate hired datehired dateofhire joined joindate datejoined dateofjoining joinedon from since"),
                ("end", "enddate ended left leftdate dateleft lefton leavedate leavingdate lastday lastworkingday exitdate termination terminationdate departure departuredate to until"),
                ("status", "employmentstatus employeestatus accountstatus"), ("active", "isactive enabled accountenabled"),
            ],
            TableKind::Memberships => &[PERSON, EMAIL, HANDLE, TEAM, ("project", "projectname"), ("role", "teamrole"), START, END],
            TableKind::OnCall => &[
                ("primary", "oncall oncallperson oncallengineer oncalluser primaryoncall oncallprimary responder"),
                ("secondary", "backup secondaryoncall oncallsecondary backuponcall"),
                PERSON, EMAIL, HANDLE, ("team", "teamname squad group crew rotation rota schedule"),
                ("service", "services servicename component system"), ("role", "level layer tier"),
                ("start", "from since starts startdate startat startsat starttime begin begins fromdate shiftstart date day week weekof weekstart weekstarting weekcommencing weekbeginning von"),
                ("end", "to until till ends enddate endat endsat endtime finish todate shiftend weekend weekending bis"),
            ],
            TableKind::Services => &[
                ("name", "service servicename component componentname application applicationname app appname microservice system systemname"),
                ("owner", "owners ownedby serviceowner maintainer maintainers"),
                ("team", "teams owningteam ownerteam teamname squad responsibleteam supportteam"), DEPENDS_ON,
                ("used_by", "dependents dependants consumers"), ("part_of", "system parent"),
                ("repository", "repo repourl repositoryurl github gitrepo sourcecode"), ("folder", "path directory"),
                ("aliases", "alias aka alsoknownas"), ("type", "kind"), ("tier", "servicetier"), ("sla", ""), ("lifecycle", ""),
                ("start", "from since validfrom effectivefrom ownedsince ownedfrom"), ("end", "to until validto validuntil effectiveto owneduntil"),
            ],
            TableKind::Dependencies => &[
                ("service", "servicename name component application app system consumer caller client dependent dependant source sourceservice fromservice from"),
                ("depends_on", "dependency dependencies dependsupon dependsonservice needs requires uses calls provider callee target targetservice toservice to"),
                START, END,
            ],
            TableKind::Teams => &[
                ("name", "team teamname squad group"), ("parent", "parentteam partof tribe department"),
                ("members", "member people engineers teammembers"), ("lead", "teamlead techlead manager engineeringmanager"),
                ("owns", "services ownedservices"), ("channel", "slack slackchannel"),
            ],
            TableKind::Projects => &[
                ("name", "project projectname initiative title"), ("owner", "ownedby lead projectlead projectowner projectmanager dri"),
                ("team", "teams owningteam ownerteam squad"), ("members", "member people teammembers contributors engineers"),
                SERVICES, ("decisions", "decision adr adrs"), STATUS, START, END,
            ],
            TableKind::Contributions => &[
                ("person", "name fullname personname contributor author engineer developer employee user who expert"), EMAIL, HANDLE,
                ("service", "services servicename component application app system workedon"), ("project", "projects projectname"),
                ("repository", "repo"), ("role", ""), ("commits", "commitcount contributions"),
                ("start", "from since startdate started firstcommit date"),
                ("end", "to until enddate ended lastactive lastcommit lastcontribution lastcommitdate"),
            ],
            TableKind::Decisions => &[
                ("id", "decisionid adr adrid adrnumber number no key ref reference"), ("title", "decisiontitle name subject topic summary"),
                ("decision", "outcome whatwasdecided description"), STATUS,
                ("date", "decided decidedon decidedat decisiondate datedecided madeon"),
                ("deciders", "decider decidedby decisionmaker decisionmakers madeby approver approvers approvedby"),
                ("authors", "author proposedby writtenby"), ("owner", "owners team"), SERVICES, ("project", "projects"),
                ("rationale", "reason reasons why reasoning justification"), ("context", "background problem"),
                ("supersedes", "supercedes replaces"), ("superseded_by", "supercededby replacedby"),
                ("basis", "basedon ticket tickets references evidence link links"),
            ],
            TableKind::Incidents => &[
                ("id", "incidentid incidentnumber incidentkey incident number no key ref reference"),
                ("title", "incident incidenttitle incidentname name summary shortdescription"),
                ("date", "start started startedat startdate starttime occurred occurredat opened openedat created createdat createdon detected incidentdate when"),
                ("end", "ended endedat enddate endtime resolved resolvedat resolvedon"), ("severity", "sev"), STATUS, SERVICES,
                ("cause", "rootcause causedby causingservice"),
                ("resolved_by", "resolver resolvers fixedby resolvedbyusername"), ("owner", "team commander incidentcommander"),
                ("impact", "description details"),
            ],
            TableKind::Facts => &[
                ("from", "subject source head"), ("relation", "relationship predicate edge rel relationtype relationshiptype"),
                ("to", "object target tail value"), ("from_kind", "fromtype subjecttype sourcetype"),
                ("to_kind", "totype objecttype targettype"), ("start", "since validfrom startdate fromdate date"),
                ("end", "until validto validuntil enddate todate"),
            ],
            TableKind::Ignore => &[],
        }
    }

    /// Of each group, a table needs one field.
    pub fn needs(self) -> &'static [&'static [&'static str]] {
        const SOMEONE: &[&str] = &["person", "email", "handle"];
        match self {
            TableKind::People => &[&["name", "first_name", "email", "handle"]],
            TableKind::Memberships => &[SOMEONE, &["team", "project"]],
            TableKind::OnCall => &[&["person", "email", "handle", "primary"], &["team", "service"]],
            TableKind::Services | TableKind::Teams | TableKind::Projects => &[&["name"]],
            TableKind::Dependencies => &[&["service"], &["depends_on"]],
            TableKind::Contributions => &[SOMEONE, &["service", "project", "repository"]],
            TableKind::Decisions => &[&["title", "decision"]],
            TableKind::Incidents => &[&["title", "id"]],
            TableKind::Facts => &[&["from"], &["relation"], &["to"]],
            TableKind::Ignore => &[],
        }
    }

    /// Whether its other columns are attributes. Those of a list of people are nobody's business.
    pub fn takes_attributes(self) -> bool {
        use TableKind::*;
        matches!(self, Services | Teams | Projects | Decisions | Incidents)
    }

    /// Whether the name of a file or sheet speaks for this kind.
    #[rustfmt::skip]
    pub fn is_hinted_by(self, name: &str) -> bool {
        let starts: &[&str] = match self {
            TableKind::People => &["people", "person", "staff", "employee", "directory", "hr", "org", "headcount", "leaver"],
            TableKind::Memberships => &["member", "team", "roster"],
            TableKind::OnCall => &["oncall", "call", "rota", "schedule", "shift", "pager", "duty"],
            TableKind::Services => &["service", "catalog", "component", "application", "apps", "system", "owner", "cmdb"],
            TableKind::Dependencies => &["depend", "deps"],
            TableKind::Teams => &["team", "squad"],
            TableKind::Projects => &["project", "initiative"],
            TableKind::Contributions => &["contribut", "expert", "work"],
            TableKind::Decisions => &["decision", "adr"],
            TableKind::Incidents => &["incident", "outage", "postmortem"],
            TableKind::Facts => &["fact", "relation", "edge", "triple"],
            TableKind::Ignore => &[],
        };
        text::words(name).iter().any(|word| starts.iter().any(|start| word.starts_with(start)))
    }
}

/// A header without case, spacing, punctuation or an aside: `Start date (UTC)` is `startdate`.
pub fn key(header: &str) -> String {
    match header.split(['(', '[']).next().map(text::key) {
        Some(key) if !key.is_empty() => key,
        _ if header.trim() == "#" => "number".into(),
        _ => text::key(header),
    }
}

/// How well a header fits a field, if it does: 0 is the field's own name.
pub fn rank((name, others): &Field, key: &str) -> Option<usize> {
    let is_name = name.bytes().filter(|byte| *byte != b'_').eq(key.bytes());
    if is_name { Some(0) } else { others.split_whitespace().position(|other| other == key).map(|at| at + 1) }
}

pub fn is_known(header: &str) -> bool {
    let key = key(header);
    TableKind::READ.iter().flat_map(|kind| kind.fields()).any(|field| rank(field, &key).is_some())
}

pub fn is_secret(header: &str) -> bool {
    text::words(header).iter().any(|word| matches!(word.as_str(), "password" | "secret" | "token"))
}
