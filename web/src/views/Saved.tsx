import { useState } from "preact/hooks";
import { AnswerBody } from "../answer/AnswerBody";
import { byline, Holds, SavedList } from "../answer/SavedList";
import { go, to, toQuestion } from "../lib/address";
import { useAction } from "../lib/hooks";
import { useQuery, useSession } from "../lib/session";
import { figure } from "../lib/words";
import type { ViewProps } from "../shell/views";
import { PageHead } from "../ui/layout";
import { Await, Empty, Failure } from "../ui/states";

const PAGE = 25;

export function Saved({ params }: ViewProps) {
  const id = params.get("id");
  return id ? <One key={id} id={id} /> : <All />;
}

function All() {
  const [limit, setLimit] = useState(PAGE);
  return (
    <>
      <PageHead title="Saved" about="Answers that somebody kept, and whether asking again gives the same." />
      <Await loaded={useQuery(limit, (api) => api.get("/investigations", { limit }))}>
        {({ investigations, total }) => (
          <>
            {total ? (
              <SavedList saved={investigations} />
            ) : (
              <Empty icon="investigation" title="Nothing is saved yet">
                Choose Save under an answer to keep it for everyone in this workspace.
              </Empty>
            )}
            {total > investigations.length && (
              <button type="button" class="button more" onClick={() => setLimit(limit + PAGE)}>
                Show more of {figure(total)}
              </button>
            )}
          </>
        )}
      </Await>
    </>
  );
}

function One({ id }: { id: string }) {
  const { api, workspace } = useSession();
  const { run, busy, error } = useAction();
  const remove = () =>
    confirm("Remove this saved answer?") &&
    run(() => api.delete("/investigations/{id}", id).then(() => go(to("saved"))));
  return (
    <Await loaded={useQuery(id, (api) => api.get("/investigations/{id}", { layout: true }, id))}>
      {(saved) => (
        <>
          <PageHead title={saved.question} about={byline(saved)}>
            <span class="row">
              <Holds saved={saved} />
              <a class="button" href={toQuestion(saved.question)}>
                Ask again
              </a>
              {workspace.rights.includes("write") && (
                <button type="button" class="button" disabled={busy} onClick={remove}>
                  Remove
                </button>
              )}
            </span>
          </PageHead>
          <Failure error={error} />
          <AnswerBody answer={{ ...saved.answer, layout: saved.layout }} />
        </>
      )}
    </Await>
  );
}
