import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { Entity, Kind } from "../api/types";
import { useSettled } from "../lib/hooks";
import { useQuery } from "../lib/session";
import { clip, fullName, spaced } from "../lib/words";
import { Icon } from "./Icon";

export type Match = { entity: Entity; typed: string };

type Options = {
  /** What may be the start of a name. The first that fits anything is used. */
  starts: string[];
  kind?: Kind;
  /** Whether Enter takes the first match when none has been chosen. */
  eager?: boolean;
  onType: (text: string) => void;
  onPick: (match: Match) => void;
};

/** Makes an input a combobox of the workspace's names. */
export function useCompletion({ starts, kind, eager, onType, onPick }: Options) {
  const [id, [isOpen, setOpen], [chosen, setChosen]] = [useId(), useState(false), useState(-1)];
  const wanted = isOpen ? starts.join("\n") : "";
  const asked = useSettled(wanted, 80);
  const { data = [] } = useQuery(asked, async (api, as_of): Promise<Match[]> => {
    for (const typed of asked ? asked.split("\n") : []) {
      const { entities } = await api.get("/names", { text: typed, kind, limit: 6, as_of });
      if (entities.length) return entities.map((entity) => ({ entity, typed }));
    }
    return [];
  });
  // While the next matches load, those of the letters before still serve.
  const matches = wanted ? data.filter(({ typed }) => starts.some((start) => start.startsWith(typed))) : [];
  const active = chosen < 0 && eager ? 0 : chosen;
  const pick = (match: Match) => {
    setOpen(false);
    onPick(match);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const taken = event.key === "Enter" || (event.key === "Tab" && !eager && !event.shiftKey);
    const match = matches[event.key === "Tab" ? Math.max(active, 0) : active];
    if (step && matches.length)
      setChosen((Math.max(active, step < 0 ? 0 : -1) + step + matches.length) % matches.length);
    else if (taken && match && !event.isComposing) pick(match);
    else return (event.key === "Escape" || event.key === "Enter") && setOpen(false);
    event.preventDefault();
  };
  const input = {
    role: "combobox",
    autocomplete: "off",
    spellcheck: false,
    "aria-autocomplete": "list",
    "aria-expanded": matches.length > 0,
    "aria-controls": id,
    "aria-activedescendant": matches[active] && `${id}-${active}`,
    onKeyDown,
    onBlur: () => setOpen(false),
    onInput: (event) => {
      onType(event.currentTarget.value);
      setOpen(true);
      setChosen(-1);
    },
  } satisfies JSX.IntrinsicElements["input"];
  const list = (
    <div class="options" id={id} role="listbox" aria-label="Names" hidden={!matches.length}>
      {matches.map((match, index) => (
        <div
          key={match.entity.id}
          id={`${id}-${index}`}
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          onMouseDown={(event) => {
            event.preventDefault();
            pick(match);
          }}
        >
          <Icon name={match.entity.kind} />
          <span>{clip(fullName(match.entity), 90)}</span>
          <small>{match.entity.type ?? spaced(match.entity.kind)}</small>
        </div>
      ))}
    </div>
  );
  return { input, list };
}
