import type { FunctionComponent } from "preact";
import { to } from "../lib/address";
import type { ViewProps } from "../shell/views";

type Tab = [name: string, title: string, View: FunctionComponent<ViewProps>];

/** The parts of a view, each with an address. The first is the default. */
export function Tabbed({ view, params, tabs }: ViewProps & { view: string; tabs: [Tab, ...Tab[]] }) {
  const [current, , View] = tabs.find(([name]) => name === params.get("tab")) ?? tabs[0];
  return (
    <>
      <nav class="tabs" aria-label="Parts of this view">
        {tabs.map(([name, title], index) => (
          <a
            key={name}
            href={to(view, { tab: index ? name : undefined })}
            aria-current={name === current ? "page" : undefined}
          >
            {title}
          </a>
        ))}
      </nav>
      <View params={params} />
    </>
  );
}
