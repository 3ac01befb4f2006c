import type { ViewProps } from "../../shell/views";
import { PageHead } from "../../ui/layout";
import { Tabbed } from "../../ui/Tabbed";
import { SourceList } from "./SourceList";
import { Uploads } from "./Uploads";

export function Sources({ params }: ViewProps) {
  return (
    <>
      <PageHead title="Sources" about="What the answers are drawn from, and how fresh it is." />
      <Tabbed
        view="sources"
        params={params}
        tabs={[
          ["all", "All sources", SourceList],
          ["add", "Upload or paste", Uploads],
        ]}
      />
    </>
  );
}
