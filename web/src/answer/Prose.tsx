import type { ComponentChildren } from "preact";
import type { Answer, Entity } from "../api/types";
import { toEntity } from "../lib/address";
import { isTime } from "../lib/dates";
import { Icon } from "../ui/Icon";
import { useFirst } from "../ui/layout";
import { Cite } from "./Cite";

type Inline = (line: string) => ComponentChildren;

/** An answer's text. It is never read as markup: only our own lists, citations and the names it cites are picked out. */
export function Prose({ answer, text = answer.text }: { answer: Answer; text?: string }) {
  const inline = inliner(answer);
  const blocks = text.match(/(?:^- .*\n?)+|^.+/gm) ?? [];
  return (
    <div class="prose">
      {blocks.map((block, index) => {
        const key = `${index} ${block}`;
        if (block.startsWith("- ")) return <List key={key} lines={block.trimEnd().split("\n")} inline={inline} />;
        if (!block.startsWith("Note: ")) return <p key={key}>{inline(block)}</p>;
        return (
          <p key={key} class="caveat">
            <Icon name="info" />
            <span>Note: {inline(block.slice(6))}</span>
          </p>
        );
      })}
    </div>
  );
}

function List({ lines, inline }: { lines: string[]; inline: Inline }) {
  const [first, more] = useFirst(lines, 8);
  return (
    <div>
      <ul>
        {first.map((line) => (
          <li key={line}>{inline(line.slice(2))}</li>
        ))}
      </ul>
      {more}
    </div>
  );
}

/** The names that stand for one entity only. */
function names({ entities, findings }: Answer): Map<string, Entity> {
  const [named, shared] = [new Map<string, Entity>(), new Set<string>()];
  for (const entity of [...Object.values(entities), ...findings.flatMap((finding) => finding.subjects ?? [])]) {
    for (const name of [entity.label, entity.name]) {
      if (!name || entity.kind === "message") continue;
      if ((named.get(name) ?? entity).id !== entity.id) shared.add(name);
      named.set(name, entity);
    }
  }
  return new Map([...named].filter(([name]) => !shared.has(name)));
}

/** A pattern for the longest of some texts. */
function anyOf(texts: string[]): string {
  const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return (
    texts
      .toSorted((a, b) => b.length - a.length)
      .map(literal)
      .join("|") || "(?!)"
  );
}

function inliner(answer: Answer): Inline {
  const named = names(answer);
  // A quotation is taken whole: the names and dates in it are its source's words.
  const patterns = [
    '"[^"]*"',
    "`[^`]+`",
    String.raw` ?\[\d+\]`,
    String.raw`\b\d{4}-\d\d-\d\d\b`,
    String.raw`(?<![\p{L}\d/_-])(?:${anyOf([...named.keys()])})(?![\p{L}\d/_-])`,
  ];
  const parts = new RegExp(`(${patterns.join("|")})`, "u");
  const piece = (part: string) => {
    const cited = /^ ?\[\d+\]$/.test(part) && answer.citations[Number(part.replace(/\D/g, "")) - 1];
    if (cited)
      return (
        <span class="joined">
          <Cite id={cited} among={answer} />
        </span>
      );
    const entity = named.get(part) ?? named.get(part.replace(/^"(.*)"$/, "$1"));
    if (entity) return <a href={toEntity(entity.id)}>{part}</a>;
    if (/^`[^`]+`$/.test(part)) return <code>{part.slice(1, -1)}</code>;
    return isTime(part) ? <time>{part}</time> : part;
  };
  return (line) => line.split(parts).map((part, index) => (index % 2 ? piece(part) : part));
}
