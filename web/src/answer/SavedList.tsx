import type { SavedAnswer } from "../api/types";
import { to } from "../lib/address";
import { day } from "../lib/dates";
import { Icon } from "../ui/Icon";

export const byline = ({ by, saved_at }: SavedAnswer) => `Saved${by ? ` by ${by}` : ""} on ${day(saved_at)}`;

export function Holds({ saved: { still_holds } }: { saved: SavedAnswer }) {
  return (
    <span class={`badge ${still_holds ? "good" : "warn"}`}>
      <Icon name={still_holds ? "check" : "warning"} />
      {still_holds ? "Still holds" : "Has changed"}
    </span>
  );
}

export function SavedList({ saved }: { saved: SavedAnswer[] }) {
  return (
    <ul class="card rows">
      {saved.map((one) => (
        <li key={one.id} class="row">
          <a class="entity" href={to("saved", { id: one.id })}>
            <Icon name="investigation" />
            {one.question}
          </a>
          <Holds saved={one} />
          <small class="end">{byline(one)}</small>
        </li>
      ))}
    </ul>
  );
}
