import type { Step } from "../api/types";
import { count, shown, spaced } from "../lib/words";
import { Icon } from "../ui/Icon";

export function Steps({ steps }: { steps: Step[] }) {
  return (
    <ol class="steps">
      {steps.map(({ tool, args, results, milliseconds }) => (
        <li key={JSON.stringify([tool, args])}>
          <Icon name="check" />
          <span>
            <code>{tool}</code>{" "}
            {Object.entries(args)
              .map(([name, value]) => `${spaced(name)}: ${shown(value)}`)
              .join(", ")}
          </span>
          <small>
            {count(results, "result")} · {Math.max(1, Math.round(milliseconds))} ms
          </small>
        </li>
      ))}
    </ol>
  );
}
