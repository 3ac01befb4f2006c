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
            const isQuoted = number >= excerpt.quote_from && number <= excerpt.quote_to;
            return (
              <div key={number} class={isQuoted ? "quoted" : undefined}>
                <span>{number}</span>
                {isQuoted ? <mark>{line}</mark> : <code>{line}</code>}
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
