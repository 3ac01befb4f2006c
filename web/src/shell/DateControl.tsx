import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { here, replace } from "../lib/address";
import { day, dayNumber, isoDay, isTime } from "../lib/dates";
import { useSession } from "../lib/session";

/** The day that the whole page shows. The thumb moves at once; the page follows when it pauses. */
export function DateControl() {
  const { workspace, asOf } = useSession();
  const today = dayNumber(workspace.now);
  const inView = asOf && isTime(asOf) ? dayNumber(asOf) : today;
  const [chosen, setChosen] = useState(inView);
  const timer = useRef<number>();
  useLayoutEffect(() => setChosen(inView), [inView]);
  if (!workspace.sources) return null;

  const earliest = Math.min(workspace.earliest ? dayNumber(workspace.earliest) : today, today - 30);
  const choose = (number: number, delay: number) => {
    setChosen(number);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => replace(here({ on: number === today ? undefined : isoDay(number) })), delay);
  };
  return (
    <div class="date-control">
      <label for="day">As of</label>
      <input
        id="day"
        type="date"
        max="9999-12-31"
        value={isoDay(chosen)}
        onChange={({ currentTarget: { value } }) => isTime(value) && choose(dayNumber(value), 300)}
      />
      <input
        type="range"
        aria-label="Day in view"
        aria-valuetext={day(isoDay(chosen))}
        min={earliest}
        max={today}
        value={chosen}
        onInput={(event) => choose(event.currentTarget.valueAsNumber, 120)}
      />
      <button type="button" class="button" disabled={asOf === undefined} onClick={() => choose(today, 0)}>
        Today
      </button>
    </div>
  );
}
