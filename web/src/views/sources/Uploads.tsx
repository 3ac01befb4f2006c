import { useState } from "preact/hooks";
import { here, replace } from "../../lib/address";
import { ago } from "../../lib/dates";
import { useAction } from "../../lib/hooks";
import { useQuery, useSession } from "../../lib/session";
import { count } from "../../lib/words";
import type { ViewProps } from "../../shell/views";
import { Icon } from "../../ui/Icon";
import { Section } from "../../ui/layout";
import { Await, Failure } from "../../ui/states";
import { type Progress, ProgressBar, untilDone } from "./progress";
import { UploadChanges } from "./UploadChanges";
import { UploadForm } from "./UploadForm";

export function Uploads({ params }: ViewProps) {
  const { api, workspace, refresh } = useSession();
  const [progress, setProgress] = useState<Progress>();
  const { run, busy, error } = useAction();
  const loaded = useQuery(busy, (api) => api.get("/uploads", { limit: 0 }));
  const mayWrite = workspace.rights.includes("write");
  const settled = (name: string) => untilDone(() => api.get("/uploads/{name}", undefined, name), setProgress);
  const upload = (files: File[], onDone: () => void) =>
    run(async () => {
      for (const file of files) {
        await api.put("/uploads/{name}", file.name, file);
        await settled(file.name).finally(refresh);
      }
      replace(here({ file: files.map((file) => file.name) }));
      onDone();
    });
  const remove = (name: string) =>
    confirm(`Remove ${name}, and all that was read from it?`) &&
    run(async () => {
      replace(here({ file: undefined }));
      await api.delete("/uploads/{name}", name);
      const listed = async () => (await api.get("/uploads", { limit: 0 })).uploads.find((one) => one.name === name);
      await untilDone(async () => (await listed()) ?? { state: "done" as const }, setProgress);
      refresh();
    });
  return (
    <>
      {params.getAll("file").map((name) => (
        <UploadChanges key={name} name={name} />
      ))}
      {mayWrite ? (
        <UploadForm busy={busy} onUpload={upload} />
      ) : (
        <p class="notice">
          <Icon name="key" />
          Your key may not add sources.
        </p>
      )}
      {busy && <ProgressBar progress={progress} />}
      <Failure error={error} />
      <Await loaded={loaded}>
        {({ uploads }) =>
          uploads.length > 0 && (
            <Section title="Uploaded">
              <ul class="card rows">
                {uploads.map(({ name, file, state }) => (
                  <li key={name} class="row">
                    <a class="entity" href={here({ file: name })} onClick={() => scrollTo(0, 0)}>
                      <Icon name="document" />
                      {name}
                    </a>
                    <small class="end">
                      {file ? `${count(file.bytes, "byte")} · ${ago(file.at, workspace.now)}` : state}
                    </small>
                    {mayWrite && file && (
                      <button
                        type="button"
                        class="button quiet"
                        aria-label={`Remove ${name}`}
                        disabled={busy}
                        onClick={() => remove(name)}
                      >
                        Remove
                      </button>
                    )}
                  </li>
                ))}
              </ul>
            </Section>
          )
        }
      </Await>
    </>
  );
}
