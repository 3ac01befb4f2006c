import { useState } from "preact/hooks";
import type { Candidate, Ruling } from "../../api/types";
import { here } from "../../lib/address";
import { useQuery } from "../../lib/session";
import { capital, figure } from "../../lib/words";
import type { ViewProps } from "../../shell/views";
import { Await, Empty } from "../../ui/states";
import { CandidateCard } from "./CandidateCard";

const STATES: Candidate["state"][] = ["open", "confirmed", "rejected", "settled"];
const PAGE = 20;

export function Queue({ params }: ViewProps) {
  const state = STATES.find((one) => one === params.get("state")) ?? "open";
  return (
    <>
      <nav class="row" aria-label="States">
        {STATES.map((one) => (
          <a key={one} class="pill" href={here({ state: one })} aria-current={one === state}>
            {capital(one)}
          </a>
        ))}
      </nav>
      <Candidates key={state} state={state} />
    </>
  );
}

function Candidates({ state }: { state: Candidate["state"] }) {
  const [limit, setLimit] = useState(PAGE);
  // What was just decided keeps its place, with what came of it and a way back.
  const [ruled, setRuled] = useState<Record<string, Ruling & { index: number }>>({});
  const loaded = useQuery([state, limit], (api) => api.get("/candidates", { state, limit }));
  return (
    <Await loaded={loaded}>
      {({ candidates, total }) => {
        const listed = candidates.filter(({ id }) => !ruled[id]);
        for (const { index, candidate } of Object.values(ruled).sort((a, b) => a.index - b.index))
          listed.splice(index, 0, candidate);
        if (!listed.length) {
          return (
            <Empty icon="review" title={state === "open" ? "Nothing waits for review" : `Nothing has been ${state}`}>
              A sync adds to the queue when records disagree, files name different owners, or two accounts look like one
              person.
            </Empty>
          );
        }
        return (
          <>
            {listed.map((candidate, index) => (
              <CandidateCard
                key={candidate.id}
                candidate={candidate}
                stale={ruled[candidate.id]?.stale}
                onRuled={(ruling) =>
                  setRuled(({ [candidate.id]: _, ...others }) =>
                    ruling ? { ...others, [candidate.id]: { ...ruling, index } } : others,
                  )
                }
              />
            ))}
            {total > candidates.length && (
              <button type="button" class="button more" onClick={() => setLimit(limit + PAGE)}>
                Show more of {figure(total)}
              </button>
            )}
          </>
        );
      }}
    </Await>
  );
}
