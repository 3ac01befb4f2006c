import { useState } from "preact/hooks";
import type { Act } from "../../api/types";
import { day } from "../../lib/dates";
import { useQuery, useSession } from "../../lib/session";
import { capital, figure } from "../../lib/words";
import { Await, Empty, Failure } from "../../ui/states";
import { useSignedAction } from "./signature";

const PAGE = 50;

export function Trail() {
  const [limit, setLimit] = useState(PAGE);
  return (
    <Await loaded={useQuery(limit, (api) => api.get("/acts", { limit }))}>
      {({ acts, total }) =>
        acts.length ? (
          <>
            <ol class="timeline">
              {acts.map((act) => (
                <Entry key={act.revision} entry={act} />
              ))}
            </ol>
            {total > acts.length && (
              <button type="button" class="button more" onClick={() => setLimit(limit + PAGE)}>
                Show more of {figure(total)}
              </button>
            )}
          </>
        ) : (
          <Empty icon="clock" title="Nobody has acted yet">
            Every verdict, ticket and correction is listed here, with who made it and why.
          </Empty>
        )
      }
    </Await>
  );
}

function Entry({ entry: { revision, at, by, why, summary, action, undone_by } }: { entry: Act }) {
  const { api } = useSession();
  const { act, busy, error, isAllowed } = useSignedAction();
  return (
    <li data-tone={undone_by ? "ended" : undefined}>
      <time title={at}>{day(at)}</time>
      <div>
        <div class="spread">
          <div>
            <p>{undone_by ? <s>{capital(summary)}</s> : capital(summary)}</p>
            <small>
              {by} · r{revision}
              {why && ` · ${why}`}
              {undone_by && ` · undone in r${undone_by}`}
            </small>
          </div>
          {isAllowed && !undone_by && action !== "undo" && (
            <button
              type="button"
              class="button"
              disabled={busy}
              onClick={() => act((by) => api.post("/acts/{id}/undo", { by }, `r${revision}`))}
            >
              Undo
            </button>
          )}
        </div>
        <Failure error={error} />
      </div>
    </li>
  );
}
