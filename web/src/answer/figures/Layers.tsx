import { useState } from "preact/hooks";
import type { Item } from "../../api/types";
import { amount, text } from "../../lib/words";
import { EntityLink } from "../../ui/EntityLink";
import { Icon } from "../../ui/Icon";
import { Section, useFirst } from "../../ui/layout";
import { Standing } from "../../ui/Standing";
import { type FigureProps, inRole } from "./props";

/** Dependents or dependencies, a layer for each hop. Pointing at one marks the way to it. */
export function Layers({ finding }: FigureProps) {
  const [pointed, setPointed] = useState<Item>();
  const items = inRole(finding, "dependent", "dependency").filter((item) => amount(item, "depth"));
  const depths = [...new Set(items.map((item) => amount(item, "depth")))].sort((a, b) => a - b);
  const subjects = finding.subjects?.slice(0, finding.tool === "replace" ? 1 : undefined) ?? [];
  if (!items.length) return null;
  return (
    <Section title={finding.tool === "dependencies" ? "What it needs, by depth" : "What it reaches, by depth"}>
      <ol class="layers">
        <li>
          <span class="depth">Start</span>
          <div class="tiles">
            {subjects.map((entity) => (
              <div key={entity.id} class="tile origin">
                <EntityLink entity={entity} />
              </div>
            ))}
          </div>
        </li>
        {depths.map((depth) => (
          <Layer
            key={depth}
            depth={depth}
            items={items.filter((item) => amount(item, "depth") === depth)}
            pointed={pointed}
            onPoint={setPointed}
          />
        ))}
      </ol>
    </Section>
  );
}

type LayerProps = { depth: number; items: Item[]; pointed?: Item; onPoint: (item?: Item) => void };

function Layer({ depth, items, pointed, onPoint }: LayerProps) {
  const [first, more] = useFirst(items, 8);
  return (
    <li>
      <span class="depth">{depth === 1 ? "Direct" : `${depth} hops`}</span>
      <div class="tiles">
        {first.map((item) => {
          const [owner, onCall, tier, through] = (["owner", "on_call", "tier", "through"] as const).map((name) =>
            text(item, name),
          );
          return (
            <div
              key={item.entity.id}
              class="tile"
              data-on-way={pointed?.path.includes(item.path.at(-1) ?? "")}
              onPointerEnter={() => onPoint(item)}
              onPointerLeave={() => onPoint()}
            >
              <div class="row">
                <EntityLink entity={item.entity} />
                {tier && <span class="badge">{/^\d/.test(tier) ? `Tier ${tier}` : tier}</span>}
                <Standing of={text(item, "status")} />
              </div>
              <div class="details">
                {item.entity.kind === "service" && (
                  <span title="Owner">
                    <Icon name="team" /> {owner ?? "No owner recorded"}
                  </span>
                )}
                {onCall && (
                  <span>
                    <Icon name="phone" /> {onCall} on call
                  </span>
                )}
                {through && depth > 1 && <span class="muted">through {through}</span>}
              </div>
            </div>
          );
        })}
        {more}
      </div>
    </li>
  );
}
