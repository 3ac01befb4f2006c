import { inRole } from "../../answer/figures/props";
import { Results } from "../../answer/Results";
import { here } from "../../lib/address";
import { useTool } from "../../lib/session";
import { figure, heading, text } from "../../lib/words";
import type { ViewProps } from "../../shell/views";
import { Caveats } from "../../ui/Caveats";
import { Section } from "../../ui/layout";
import { Await, Empty } from "../../ui/states";

const TITLES: Record<string, string> = {
  unowned: "Services with no owner",
  owner_left: "Owned by people who left",
  owner_differs: "Worked on by others than the owner",
  stale_unremedied: "Stale decisions with no follow-up",
  incident_without_cause: "Incidents with no cause",
  dangling_reference: "References that lead nowhere",
  deciders_left: "Decisions whose deciders left",
  service_without_decision: "Services with no decision",
  decision_without_basis: "Decisions with no basis",
  document_without_author: "Documents with no author",
};

const title = (check: string) => TITLES[check] ?? heading(check);

export function Checks({ params }: ViewProps) {
  return (
    <Await loaded={useTool("health", { limit: 0 })}>
      {(answer) => {
        const finding = answer.findings[0];
        const counts = Object.entries(finding?.values ?? {}).filter(
          (entry): entry is [string, number] => typeof entry[1] === "number",
        );
        const chosen = params.get("check") ?? counts.find(([, count]) => count)?.[0] ?? counts[0]?.[0];
        if (!chosen)
          return (
            <Empty icon="health" title="Nothing to check">
              No services, decisions, documents or incidents are recorded on this day.
            </Empty>
          );
        const items = inRole(finding, "finding").filter((item) => text(item, "check") === chosen);
        return (
          <>
            <nav class="counts" aria-label="Checks">
              {counts.map(([check, count]) => (
                <a key={check} href={here({ check })} aria-current={check === chosen} data-zero={!count}>
                  <strong>{figure(count)}</strong> {title(check)}
                </a>
              ))}
            </nav>
            <Section title={title(chosen)}>
              {items.length ? (
                <Results key={chosen} items={items} answer={answer} />
              ) : (
                <p class="muted">None were found.</p>
              )}
            </Section>
            <Caveats answer={answer} />
          </>
        );
      }}
    </Await>
  );
}
