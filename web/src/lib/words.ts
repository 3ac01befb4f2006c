import type { Details, Entity, Evidence, Fact, Facts, Item, Kind, Relation } from "../api/types";
import VERBS from "../api/verbs.json";
import { day, isTime } from "./dates";

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const spaced = (name: string) => name.replaceAll("_", " ").toLowerCase();
export const heading = (name: string) =>
  capital(spaced(name).replace(/\b(sla|slo|url|api)\b/g, (word) => word.toUpperCase()));
export const figure = (number: number) => number.toLocaleString("en");

const PLURALS: Record<string, string> = { person: "people", repository: "repositories" };
export const plural = (noun: string) => PLURALS[noun] ?? `${spaced(noun)}s`;
export const count = (number: number, noun: string) =>
  `${figure(number)} ${number === 1 ? spaced(noun) : plural(noun)}`;

export const KINDS: Kind[] = [
  "service",
  "team",
  "person",
  "decision",
  "document",
  "incident",
  "project",
  "repository",
  "package",
  "ticket",
  "pull_request",
  "area",
  "message",
  "file",
];

export const inventory = (counts: Record<string, number>, most = KINDS.length) =>
  KINDS.filter((kind) => counts[kind])
    .slice(0, most)
    .map((kind) => count(counts[kind] ?? 0, kind));

export const clip = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text;
export const shortName = (entity: Entity) => entity.label ?? entity.name;
export const fullName = ({ label, name }: Entity) => (label && label !== name ? `${label} ${name}` : name);

const verbs: Partial<Record<Relation, { sentence: string[]; label: string[] }>> = VERBS;

/** How a link reads from its start, or from its end. */
export const reading = (relation: Relation, forwards = true) =>
  verbs[relation]?.label[forwards ? 0 : 1] ?? spaced(relation);

/** A fact in a few words. */
export function statement(fact: Fact, { entities }: Facts): string {
  const name = (id: string, ofMessage = "a message") => {
    if (id.startsWith("message:")) return ofMessage;
    return entities[id] ? clip(shortName(entities[id]), 70) : id;
  };
  const subject = name(fact.from, "A message");
  if (fact.to) {
    const verb = verbs[fact.relation]?.sentence[0] ?? spaced(fact.relation);
    const ended = fact.valid_to && fact.relation !== "WORKED_ON" ? `, until ${day(fact.valid_to)}` : "";
    return `${subject} ${verb} ${name(fact.to)}${ended}`;
  }
  if (fact.relation === "LEFT") return `${subject} left`;
  if (fact.relation === "STATUS") return `${subject} is ${fact.value}`;
  if (fact.relation === "DATED") return `${subject} is dated ${shown(fact.value)}`;
  if (fact.relation === "SAYS") return `${subject} says`;
  return fact.name ? `${subject}, ${spaced(fact.name)}: ${clip(shown(fact.value), 80)}` : subject;
}

export function place({ source, path, line, locator, commit }: Evidence): string {
  const within = [path && (line ? `${path}:${line}` : path), locator].filter(Boolean).join(", ");
  return [source, within || (commit && `commit ${commit.slice(0, 7)}`)].filter(Boolean).join(" · ");
}

/** Any detail or value as text. */
export function shown(value: unknown): string {
  if (Array.isArray(value)) return value.map(shown).join(", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return isTime(value) ? day(value) : value;
  return value == null ? "" : JSON.stringify(value);
}

/** A result's details, under the names that the server's tools declare. */
export const details = (item: Item): Details => item.details;

type Having<T> = { [Name in keyof Details]-?: T extends Details[Name] ? Name : never }[keyof Details];

export function text(item: Item, name: Having<string>) {
  const value = item.details[name];
  return typeof value === "string" ? value : undefined;
}

export function amount(item: Item, name: Having<number>) {
  const value = item.details[name];
  return typeof value === "number" ? value : 0;
}
