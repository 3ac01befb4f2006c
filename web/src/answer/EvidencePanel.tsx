import { useLayoutEffect, useRef } from "preact/hooks";
import type { Evidence, Fact } from "../api/types";
import { day, period } from "../lib/dates";
import { type Citation, useQuery } from "../lib/session";
import { figure, statement } from "../lib/words";
import { EntityLink } from "../ui/EntityLink";
import { Icon } from "../ui/Icon";
import { Quote } from "./Quote";

const GRADES: Record<Fact["grade"], string> = {
  stated: "Stated in a source",
  observed: "Inferred from activity or configuration",
  mentioned: "Only mentioned in prose",
  confirmed: "Confirmed by a person",
};

export function EvidencePanel({ citation, onClose }: { citation: Citation; onClose: () => void }) {
  const { id, among, number, asOf, knownAt } = citation;
  const dialog = useRef<HTMLDialogElement>(null);
  const fact = among.facts[id];
  // The quotes came with the answer, so they show even if the lines around them can't be had.
  const { data, error, loading } = useQuery(id, async (api) => {
    if (!fact?.evidence.some((one) => one.line)) return undefined;
    return api.get("/evidence", { fact: id, from: fact.from, relation: fact.relation, as_of: asOf, known_at: knownAt });
  });
  // They come for a whole passage, of which the answer may have quoted a sentence.
  const around = ({ source, path, commit, line }: Evidence) =>
    data?.excerpts.find((excerpt, index) => {
      const whole = data.fact.evidence[index];
      const isSameFile = whole?.source === source && whole.path === path && whole.commit === commit;
      return isSameFile && excerpt && line && line >= excerpt.quote_from && line <= excerpt.quote_to;
    });
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useLayoutEffect(() => {
    if (data) dialog.current?.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  }, [data]);
  if (!fact) return null;
  const { evidence, evidence_total: total } = fact;
  const close = () => dialog.current?.close();
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a click on the backdrop closes it, as Escape does by itself
    <dialog
      ref={dialog}
      class="panel"
      aria-labelledby="cited"
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div class="stack tight" aria-busy={loading}>
        <header>
          {number && <span class="cite">{number}</span>}
          <h2 id="cited">{statement(fact, among)}</h2>
          <button type="button" class="button quiet" aria-label="Close" onClick={close}>
            <Icon name="close" />
          </button>
        </header>
        <dl class="pairs">
          <dt>About</dt>
          <dd class="row">
            {[fact.from, fact.to].map(
              (end) => end && among.entities[end] && <EntityLink key={end} entity={among.entities[end]} short />,
            )}
          </dd>
          <dt>Holds</dt>
          <dd>{period(fact.valid_from, fact.valid_to)}</dd>
          <dt>Grade</dt>
          <dd>{GRADES[fact.grade]}</dd>
          <dt>First read</dt>
          <dd>{day(fact.recorded_at)}</dd>
        </dl>
        {evidence.map((one) => (
          <Quote key={JSON.stringify(one)} evidence={one} excerpt={around(one)} />
        ))}
        {!!total && total > evidence.length && (
          <p class="muted">
            These are {evidence.length} of the {figure(total)} places that support it.
          </p>
        )}
        {error && <p class="muted">The lines around the quote could not be loaded.</p>}
      </div>
    </dialog>
  );
}
