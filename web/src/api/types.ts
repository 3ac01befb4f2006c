import type { components } from "#schema";

type Schemas = components["schemas"];

export type Act = Schemas["Act"];
export type Answer = Schemas["AnswerWithLayout"];
export type Block = Schemas["Block"];
export type Candidate = Schemas["ReviewCandidate"];
export type Changes = Schemas["Changes"];
export type Details = Schemas["Details"];
export type Entity = Schemas["EntityRef"];
export type ErrorBody = Schemas["ErrorBody"];
export type Evidence = Schemas["Evidence"];
export type Excerpt = Schemas["Excerpt"];
export type Fact = Schemas["Cited"];
export type Finding = Schemas["Finding"];
export type Focus = Schemas["Focus"];
export type Item = Schemas["Item"];
export type Kind = Schemas["Kind"];
export type Link = Schemas["Link"];
export type Node = Schemas["Node"];
export type Outcome = Schemas["Outcome"];
export type Problem = Schemas["Problem"];
export type Profile = Schemas["Profile"];
export type Relation = Schemas["Relation"];
export type Ruling = Schemas["Ruling"];
export type SavedAnswer = Schemas["Related"];
export type Source = Schemas["Source"];
export type Span = Schemas["Span"];
export type Step = Schemas["Step"];
export type Ticket = Schemas["Ticket"];
export type Tool = Schemas["ToolInfo"];
export type Upload = Schemas["Upload"];
export type Workspace = Schemas["Workspace"];
export type Workspaces = Schemas["Workspaces"];

/** Facts with both of their ends: an answer, or an entity's profile. */
export type Facts = Pick<Answer, "facts" | "entities">;
