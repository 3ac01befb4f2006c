import type { ComponentChildren } from "preact";
import type { Answer, Item } from "../../api/types";
import { amount, count, details, shown, text } from "../../lib/words";
import { EntityLink } from "../../ui/EntityLink";
import { Section, useFirst } from "../../ui/layout";
import { Standing } from "../../ui/Standing";
import { Cite } from "../Cite";
import { type FigureProps, inRole } from "./props";

export function Staleness({ finding, answer }: FigureProps) {
  const [first, more] = useFirst(inRole(finding, "stale"), 4);
  if (!first.length) return null;
  return (
    <Section title="From change to notice">
      {first.map((item) => (
        <StaleDecision key={item.entity.id} item={item} answer={answer} />
      ))}
      {more}
    </Section>
  );
}

/** A stale decision, and how long its basis had been gone before a sync saw that. */
export function StaleDecision({
  item,
  answer,
  children,
}: {
  item: Item;
  answer: Answer;
  children?: ComponentChildren;
}) {
  const [basis, by] = (["basis", "by"] as const).map((name) => answer.entities[text(item, name) ?? ""]);
  const { reason, effective_at, detected_at, lag_days, affects } = details(item);
  const isOwn = basis?.id === item.entity.id;
  return (
    <article class="card padded stack tight">
      <div class="row">
        <EntityLink entity={item.entity} />
        <Standing of="stale" />
        {shown(affects) && <small class="end">Concerns {shown(affects)}</small>}
      </div>
      <p>
        {basis && !isOwn ? (
          <>
            It rests on <EntityLink entity={basis} />, which was{" "}
          </>
        ) : (
          "It was "
        )}
        {shown(reason)}
        {by && (
          <>
            {" "}
            by <EntityLink entity={by} />
          </>
        )}
        <Cite id={item.path.at(-1) ?? ""} among={answer} plain />
      </p>
      <div class="lag">
        <span>
          <small>Changed</small>
          {shown(effective_at) || "Date unknown"}
        </span>
        <strong>{lag_days === undefined ? "Lag unknown" : `A lag of ${count(amount(item, "lag_days"), "day")}`}</strong>
        <span>
          <small>Seen by a sync</small>
          {shown(detected_at)}
        </span>
      </div>
      {children}
    </article>
  );
}
