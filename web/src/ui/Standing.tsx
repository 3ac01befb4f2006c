import type { Node } from "../api/types";
import { heading } from "../lib/words";
import { Icon } from "./Icon";
import type { IconName } from "./icons";

export type Look = { words: string; tone: "good" | "warn" | "ended" | "open" };

const LOOKS: Record<string, Look> = {
  accepted: { words: "In force", tone: "good" },
  stale: { words: "Stale", tone: "warn" },
  proposed: { words: "Proposed", tone: "open" },
  superseded: { words: "Superseded", tone: "ended" },
  deprecated: { words: "Deprecated", tone: "ended" },
  rejected: { words: "Rejected", tone: "ended" },
  departed: { words: "Left", tone: "ended" },
  removed: { words: "Removed", tone: "ended" },
  not_yet: { words: "Not there yet", tone: "open" },
};
const MARKS: Record<Look["tone"], IconName> = { good: "check", warn: "warning", ended: "ended", open: "clock" };

export const lookOf = (standing: string): Look => LOOKS[standing] ?? { words: heading(standing), tone: "open" };

export function standingOf(node: Node): string | undefined {
  if (node.state !== "present") return node.state;
  return node.stale ? "stale" : (node.status ?? undefined);
}

/** A state, told by a word, a mark and an outline as well as by colour. */
export function Standing({ of }: { of: string | undefined }) {
  if (!of || of === "unknown") return null;
  const { words, tone } = lookOf(of);
  return (
    <span class={`badge ${tone}`}>
      <Icon name={MARKS[tone]} />
      {words}
    </span>
  );
}
