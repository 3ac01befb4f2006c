import type { ComponentChildren } from "preact";
import type { Answer, Block, Span } from "../api/types";
import { toEntity } from "../lib/address";
import { Icon } from "../ui/Icon";
import { useFirst } from "../ui/layout";
import { Cite } from "./Cite";

type Props = { answer: Answer; omitsSuggestions?: boolean };

/** An answer's text, drawn from the blocks and spans that the server sends with it. */
export function Prose({ answer, omitsSuggestions }: Props) {
  const inline = (spans: Span[]) => spans.map((span) => drawn(span, answer));
  const block = (block: Block) => {
    switch (block.type) {
      case "paragraph":
        return <p>{inline(block.spans)}</p>;
      case "passage":
        return (
          <blockquote>
            {block.parts.map(({ text, is_code }) => (is_code ? <pre>{text}</pre> : <p>{text}</p>))}
          </blockquote>
        );
      case "list": {
        const entries = block.entries.filter((entry) => !(omitsSuggestions && entry.is_suggestion));
        return entries.length > 0 && <List entries={entries.map((entry) => inline(entry.spans))} />;
      }
      case "note":
        return (
          <p class="caveat">
            <Icon name="info" />
            <span>Note: {inline(block.spans)}</span>
          </p>
        );
    }
  };
  return <div class="prose">{answer.layout?.map(block)}</div>;
}

function List({ entries }: { entries: ComponentChildren[] }) {
  const [first, more] = useFirst([...entries.entries()], 8);
  return (
    <div>
      <ul>
        {first.map(([place, entry]) => (
          <li key={place}>{entry}</li>
        ))}
      </ul>
      {more}
    </div>
  );
}

function drawn(span: Span, answer: Answer) {
  switch (span.type) {
    case "text":
      return span.text;
    case "code":
      return <code>{span.text}</code>;
    case "date":
      return <time>{span.text}</time>;
    case "entity":
      return <a href={toEntity(span.id)}>{span.text}</a>;
    case "citation":
      return (
        <span class="joined">
          <Cite id={span.fact} among={answer} />
        </span>
      );
  }
}
