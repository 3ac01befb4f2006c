import { Cite } from "../../answer/Cite";
import type { Fact, Profile } from "../../api/types";
import { day } from "../../lib/dates";
import { capital, clip, figure, reading, shortName, shown, spaced } from "../../lib/words";
import { Section, useFirst } from "../../ui/layout";

/** What began or ended, told from the entity's side. */
function news(fact: Fact, ended: boolean, { entity, entities }: Profile): string {
  const outgoing = fact.from === entity.id;
  const other = entities[(outgoing ? fact.to : fact.from) ?? ""];
  if (fact.relation === "DEFINED") return ended ? "Definition ended" : "Defined";
  if (fact.relation === "LEFT") return ended ? "Came back" : "Left";
  const what = other
    ? `${reading(fact.relation, outgoing)} ${clip(shortName(other), 80)}`
    : `${spaced(fact.name ?? fact.relation)}: ${clip(shown(fact.value), 80)}`;
  return ended ? `No longer ${what}` : capital(what);
}

export function History({ profile, all }: { profile: Profile; all?: string }) {
  const days = [...new Set(profile.history.map((event) => day(event.at)))];
  const [first, more] = useFirst(days, 8);
  const total = profile.totals.history ?? 0;
  if (!days.length) return null;
  return (
    <Section title="History">
      <ol class="timeline">
        {first.map((date) => (
          <li key={date}>
            <time>{date}</time>
            <div>
              {profile.history.map(({ at, fact: id, ended }) => {
                const fact = profile.facts[id];
                return (
                  fact &&
                  day(at) === date && (
                    <p key={id + ended} class={ended ? "muted" : undefined}>
                      <Cite id={id} among={profile}>
                        {news(fact, ended, profile)}
                      </Cite>
                    </p>
                  )
                );
              })}
            </div>
          </li>
        ))}
      </ol>
      {more ??
        (total > profile.history.length && (
          <a class="small" href={all}>
            {figure(total)} events in all
          </a>
        ))}
    </Section>
  );
}
