import type { Entity } from "../../api/types";
import { day } from "../../lib/dates";
import { useQuery } from "../../lib/session";
import { shown, text } from "../../lib/words";
import { EntityLink } from "../../ui/EntityLink";
import { Section } from "../../ui/layout";
import { lookOf, Standing } from "../../ui/Standing";
import { type FigureProps, inRole, type Role } from "./props";

type Stop = { entity: Entity; status?: string; date?: string; note?: string };

const NOTES: Record<string, string> = {
  amends: "Amended by the record asked about",
  amended_by: "Amends it",
  claimed_predecessor: "Said to be replaced, and still stands",
  claimed_successor: "Would replace it",
};

/** A record among those before and after it. */
export function Lineage({ finding }: FigureProps) {
  const [subject, { status, since, stale_basis }] = [finding.subjects?.[0], finding.values];
  // The finding dates the other records, but not its subject.
  const { data: date } = useQuery(subject?.id, async (api) => {
    const profile = subject && (await api.get("/entity", { id: subject.id }));
    return Object.values(profile?.facts ?? {}).find((fact) => fact.relation === "DATED")?.value;
  });
  const stops = (...roles: Role[]): Stop[] =>
    inRole(finding, ...roles)
      .filter((item) => item.entity.id !== subject?.id)
      .map((item) => ({
        entity: item.entity,
        status: text(item, "status"),
        date: text(item, "date"),
        note: NOTES[item.role],
      }))
      .filter((stop, index, all) => all.findIndex((other) => other.entity.id === stop.entity.id) === index)
      .sort((a, b) => (a.date && b.date ? a.date.localeCompare(b.date) : 0));
  const before = stops("predecessor", "amends", "claimed_predecessor");
  const after = stops("successor", "current", "amended_by", "claimed_successor");
  if (!subject || !(before.length + after.length)) return null;
  const own: Stop = { entity: subject, status: stale_basis ? "stale" : shown(status), date: date ?? undefined };
  if (since) own.note = `${lookOf(shown(status)).words} since ${shown(since)}`;
  return (
    <Section title="Lineage">
      <ol class="timeline">
        {[...before, own, ...after].map((stop) => (
          <li key={stop.entity.id} data-tone={lookOf(stop.status ?? "").tone}>
            <time>{stop.date && day(stop.date)}</time>
            <div>
              <div class="row">
                <EntityLink entity={stop.entity} />
                <Standing of={stop.status} />
              </div>
              {stop.note && <small>{stop.note}</small>}
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
