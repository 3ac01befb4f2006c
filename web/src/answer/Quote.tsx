import type { Evidence, Excerpt } from "../api/types";
import { webAddress } from "../lib/address";
import { place } from "../lib/words";
import { Icon } from "../ui/Icon";

/** A quote with where it is from, among its neighbouring lines if there are any to show. */
export function Quote({ evidence, excerpt }: { evidence: Evidence; excerpt?: Excerpt | null }) {
  const url = webAddress(evidence.url);
  return (
    <figure class="card quote">
      <figcaption>
        <span>{place(evidence)}</span>
        {evidence.commit && evidence.path && <code title="The commit">{evidence.commit.slice(0, 7)}</code>}
        {url && (
          <a href={url} target="_blank" rel="noreferrer">
            Open
            <Icon name="outside" />
          </a>
        )}
      </figcaption>
      {excerpt ? (
        <div class="lines">
          {excerpt.lines.map((line, index) => {
            const number = excerpt.first_line + index;
            const quoted = evidence.quote.split("\n")[number - (evidence.line ?? excerpt.quote_from)]?.trim();
            return (
              <div key={number} class={quoted === undefined ? undefined : "quoted"}>
                <span>{number}</span>
                <code>{quoted ? marked(line, quoted) : line}</code>
              </div>
            );
          })}
        </div>
      ) : (
        <blockquote>
          <mark>{evidence.quote}</mark>
        </blockquote>
      )}
    </figure>
  );
}

function marked(line: string, quoted: string) {
  const start = line.indexOf(quoted);
  if (start < 0) return <mark>{line}</mark>;
  return (
    <>
      {line.slice(0, start)}
      <mark>{quoted}</mark>
      {line.slice(start + quoted.length)}
    </>
  );
}
