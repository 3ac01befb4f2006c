import { isAnswered } from "../../answer/AnswerBody";
import { Cite } from "../../answer/Cite";
import { inRole } from "../../answer/figures/props";
import { Prose } from "../../answer/Prose";
import { Refusal } from "../../answer/Refusal";
import { Results } from "../../answer/Results";
import { go, here } from "../../lib/address";
import { useTool } from "../../lib/session";
import { heading, text } from "../../lib/words";
import type { ViewProps } from "../../shell/views";
import { Caveats } from "../../ui/Caveats";
import { CopyButton } from "../../ui/Copy";
import { EntityLink } from "../../ui/EntityLink";
import { Finder } from "../../ui/Finder";
import { Section } from "../../ui/layout";
import { Await } from "../../ui/states";

export function HandOver({ params }: ViewProps) {
  const person = params.get("person");
  return (
    <>
      <Finder label="Who is leaving?" kind="person" onPick={({ id }) => go(here({ person: id }))} />
      {person ? <List key={person} person={person} /> : <KeyPeople />}
    </>
  );
}

function KeyPeople() {
  return (
    <Await loaded={useTool("departure")}>
      {(answer) => (
        <Section title="What rests on one person">
          <Prose answer={answer} />
          <nav class="row" aria-label="Hand-over lists">
            {[...new Set(inRole(answer.findings[0], "at_risk").map((item) => text(item, "person")))].map(
              (person) =>
                person && (
                  <a key={person} class="pill" href={here({ person })}>
                    Hand-over list for {person}
                  </a>
                ),
            )}
          </nav>
        </Section>
      )}
    </Await>
  );
}

function List({ person }: { person: string }) {
  return (
    <Await loaded={useTool("departure", { subject: person, limit: 0 })}>
      {(answer) => {
        if (!isAnswered(answer)) return <Refusal answer={answer} />;
        const finding = answer.findings[0];
        const [items, decisions] = [inRole(finding, "hand_over"), inRole(finding, "decision")];
        const atRisk = new Set(inRole(finding, "at_risk").map((item) => item.entity.id));
        if (!items.length) return <Prose answer={answer} />;
        return (
          <>
            <Section
              title={`To hand over from ${finding?.subjects?.[0]?.name}`}
              aside={<CopyButton text={answer.text} label="Copy as text" />}
            >
              <div class="card">
                <table class="risks">
                  <thead>
                    <tr>
                      <th>What</th>
                      <th>Of</th>
                      <th>Stand-in</th>
                    </tr>
                  </thead>
                  <tbody>
                    {items.map((item) => (
                      <tr key={item.entity.id + text(item, "what")}>
                        <td>{heading(text(item, "what") ?? "")}</td>
                        <td>
                          <div class="row">
                            <EntityLink entity={item.entity} />
                            {atRisk.has(item.entity.id) && <span class="badge warn">Nobody else knows it</span>}
                            <Cite id={item.path.at(-1) ?? ""} among={answer} plain />
                          </div>
                        </td>
                        <td data-title="Stand-in">
                          {text(item, "stand_in") ?? <span class="muted">None is evident</span>}
                          <small>{text(item, "reason")}</small>
                        </td>
                      </tr>
                    ))}
                  </tbody>
                </table>
              </div>
            </Section>
            {decisions.length > 0 && (
              <Section title="Decisions whose reasons they know">
                <Results items={decisions} answer={answer} />
              </Section>
            )}
            <Caveats answer={answer} />
          </>
        );
      }}
    </Await>
  );
}
