import { inRole } from "../../answer/figures/props";
import { Prose } from "../../answer/Prose";
import type { Item } from "../../api/types";
import { useTool } from "../../lib/session";
import { amount, count, text } from "../../lib/words";
import { Caveats } from "../../ui/Caveats";
import { EntityLink } from "../../ui/EntityLink";
import { Await } from "../../ui/states";

/** A title, the detail that counts and the detail that names. */
const RISKS = [
  ["Known to one person", "sole_experts", "sole_expert_services"],
  ["Known to nobody here", "unstaffed", "unstaffed_services"],
  ["Stale decisions", "stale_decisions", "stale_decision_names"],
] as const;

const size = (team: Item) =>
  [
    count(amount(team, "services"), "service"),
    ...(amount(team, "members") ? [count(amount(team, "members"), "member")] : []),
  ].join(", ");

export function TeamRisk() {
  return (
    <Await loaded={useTool("team_risk", { limit: 0 })}>
      {(answer) => {
        const teams = inRole(answer.findings[0], "team");
        if (!teams.length) return <Prose answer={answer} />;
        return (
          <>
            <div class="card">
              <table class="risks">
                <thead>
                  <tr>
                    <th>Team</th>
                    {RISKS.map(([title]) => (
                      <th key={title}>{title}</th>
                    ))}
                    <th>Rests on</th>
                  </tr>
                </thead>
                <tbody>
                  {teams.map((team) => (
                    <tr key={team.entity.id}>
                      <td>
                        <EntityLink entity={team.entity} />
                        <small>{size(team)}</small>
                      </td>
                      {RISKS.map(([title, number, names]) => (
                        <td key={number} data-title={title}>
                          {amount(team, number) ? (
                            <strong>{amount(team, number)}</strong>
                          ) : (
                            <span class="muted">0</span>
                          )}
                          <small>{text(team, names)}</small>
                        </td>
                      ))}
                      <td data-title="Rests on">{text(team, "key_people")}</td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </div>
            <Caveats answer={answer} />
          </>
        );
      }}
    </Await>
  );
}
