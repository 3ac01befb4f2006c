import type { ViewProps } from "../../shell/views";
import { PageHead } from "../../ui/layout";
import { Tabbed } from "../../ui/Tabbed";
import { Agents } from "./Agents";
import { Console } from "./Console";

export function Tools({ params }: ViewProps) {
  return (
    <>
      <PageHead title="Tools" about="The tools behind every answer, as scripts and agents get them." />
      <Tabbed
        view="tools"
        params={params}
        tabs={[
          ["console", "Console", Console],
          ["mcp", "Connect an agent", Agents],
        ]}
      />
    </>
  );
}
