import { Cite } from "../../answer/Cite";
import type { Profile, Relation } from "../../api/types";
import { capital, figure, reading } from "../../lib/words";
import { EntityLink } from "../../ui/EntityLink";
import { Section, useFirst } from "../../ui/layout";
import { Standing, standingOf } from "../../ui/Standing";

/** `all` is the address of the page with longer lists. */
type Props = { profile: Profile; all?: string };

const rank = (relation: Relation) => Number(relation === "MENTIONS");

export function Neighbours({ profile, all }: Props) {
  const groups = profile.links.toSorted((a, b) => rank(a.relation) - rank(b.relation));
  return (
    <Section title="Connections">
      {groups.length ? (
        <dl class="card rows neighbours">
          {groups.map((group) => (
            <Group key={group.relation + group.outgoing} profile={profile} all={all} group={group} />
          ))}
        </dl>
      ) : (
        <p class="muted">Nothing is linked to it on this day.</p>
      )}
    </Section>
  );
}

function Group({ profile, all, group }: Props & { group: Profile["links"][number] }) {
  const [first, more] = useFirst(group.facts, 5);
  return (
    <div>
      <dt>{capital(reading(group.relation, group.outgoing))}</dt>
      <dd>
        {first.map((id) => {
          const fact = profile.facts[id];
          const other = profile.entities[(group.outgoing ? fact?.to : fact?.from) ?? ""];
          return (
            other && (
              <div key={id} class="row">
                <EntityLink entity={other} />
                {(other.kind !== "document" || standingOf(other) !== "accepted") && <Standing of={standingOf(other)} />}
                <Cite id={id} among={profile} />
              </div>
            )
          );
        })}
        {more ??
          (group.total > first.length && (
            <a class="small" href={all}>
              {figure(group.total)} in all
            </a>
          ))}
      </dd>
    </div>
  );
}
