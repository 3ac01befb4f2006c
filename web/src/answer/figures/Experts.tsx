import { ago, day, dayNumber } from "../../lib/dates";
import { amount, details, figure, text } from "../../lib/words";
import { EntityLink } from "../../ui/EntityLink";
import { Section, useFirst } from "../../ui/layout";
import { Standing } from "../../ui/Standing";
import { type FigureProps, inRole } from "./props";

/** How much and how lately, side by side and never blended. */
export function Experts({ finding, answer }: FigureProps) {
  const recommended = new Set(inRole(finding, "recommended").map((item) => item.entity.id));
  const experts = inRole(finding, "expert").filter((item) => amount(item, "commits"));
  experts.sort((a, b) => Number(recommended.has(b.entity.id)) - Number(recommended.has(a.entity.id)));
  const [first, more] = useFirst(experts, 8);
  if (!experts.length) return null;
  const now = answer.basis.as_of;
  const age = (time = now) => dayNumber(now) - dayNumber(time);
  const most = Math.max(...experts.map((item) => amount(item, "commits")));
  const oldest = Math.max(365, ...first.map((item) => age(text(item, "last_active"))));
  return (
    <Section title="Who has worked on it" aside={<span class="key">in the last 90 days</span>}>
      <div class="card">
        <table class="experts">
          <thead>
            <tr>
              <th>Person</th>
              <th>Commits</th>
              <th>Last active</th>
            </tr>
          </thead>
          <tbody>
            {first.map((item) => {
              const [commits, recent, last] = [
                amount(item, "commits"),
                amount(item, "recent_commits"),
                text(item, "last_active"),
              ];
              return (
                <tr key={item.entity.id}>
                  <td>
                    <div class="row">
                      <EntityLink entity={item.entity} />
                      {recommended.has(item.entity.id) && <span class="badge accent">Ask first</span>}
                      {details(item).departed && <Standing of="departed" />}
                    </div>
                  </td>
                  <td>
                    <div class="measure" title={`${recent} in the last 90 days`}>
                      <span class="bar">
                        <i style={{ width: `${(100 * (commits - recent)) / most}%` }} />
                        <b style={{ width: `${(100 * recent) / most}%` }} />
                      </span>
                      <span>{figure(commits)}</span>
                    </div>
                  </td>
                  <td>
                    {last && (
                      <div class="measure when" title={day(last)}>
                        <span class="track">
                          <i data-recent={recent > 0} style={{ right: `${(100 * age(last)) / oldest}%` }} />
                        </span>
                        <span>{ago(last, now)}</span>
                      </div>
                    )}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {more}
    </Section>
  );
}
