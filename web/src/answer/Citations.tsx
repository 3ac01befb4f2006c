import type { Answer } from "../api/types";
import { clip, place, statement } from "../lib/words";
import { Section, useFirst } from "../ui/layout";
import { Cite } from "./Cite";

export function Citations({ answer }: { answer: Answer }) {
  const [first, more] = useFirst(answer.citations, 4);
  if (!first.length) return null;
  return (
    <Section title="Sources">
      <ol class="card rows citations">
        {first.map((id, index) => {
          const fact = answer.facts[id];
          const evidence = fact?.evidence[0];
          return (
            fact && (
              <li key={id}>
                <Cite id={id} among={answer} class="citation">
                  <span class="cite">{index + 1}</span>
                  <span class="said">{statement(fact, answer)}</span>
                  {evidence && (
                    <small title={place(evidence)}>
                      {place({ ...evidence, path: evidence.path?.split("/").at(-1) })}
                    </small>
                  )}
                  {evidence && <q>{clip(evidence.quote, 200)}</q>}
                </Cite>
              </li>
            )
          );
        })}
      </ol>
      {more}
    </Section>
  );
}
