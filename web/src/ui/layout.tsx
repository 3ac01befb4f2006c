import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useTitle } from "../lib/hooks";
import { figure } from "../lib/words";

type Children = { children?: ComponentChildren };

export function PageHead({ title, about, children }: { title: string; about: string } & Children) {
  useTitle(title);
  return (
    <header class="page-head">
      <div>
        <h1>{title}</h1>
        <p class="muted">{about}</p>
      </div>
      {children}
    </header>
  );
}

export function Section({ title, aside, children }: { title: string; aside?: ComponentChildren } & Children) {
  return (
    <section class="section">
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Content that may be wider than a phone. It takes focus so that keys can scroll it. */
export function Scroller({ label, children }: { label: string } & Children) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

/** The start of a long list, and a button that shows the rest. */
export function useFirst<T>(all: T[], first: number): [T[], ComponentChildren] {
  const [isOpen, setOpen] = useState(false);
  if (isOpen || all.length <= first + 1) return [all, null];
  return [
    all.slice(0, first),
    <button key="more" type="button" class="button quiet more" onClick={() => setOpen(true)}>
      Show {figure(all.length - first)} more
    </button>,
  ];
}
