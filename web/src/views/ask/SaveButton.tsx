import { useState } from "preact/hooks";
import type { Question } from "../../api/client";
import { to } from "../../lib/address";
import { useAction } from "../../lib/hooks";
import { useSession } from "../../lib/session";
import { Icon } from "../../ui/Icon";
import { Failure } from "../../ui/states";

export function SaveButton({ question }: { question: Question }) {
  const { api, workspace } = useSession();
  const [id, setId] = useState<string>();
  const { run, busy, error } = useAction();
  if (!workspace.rights.includes("write")) return null;
  if (id) {
    return (
      <a class="button quiet" href={to("saved", { id })}>
        <Icon name="check" />
        Saved
      </a>
    );
  }
  return (
    <>
      <button
        type="button"
        class="button quiet"
        disabled={busy}
        onClick={() => run(async () => setId((await api.post("/investigations", question)).id))}
      >
        <Icon name="investigation" />
        Save
      </button>
      <Failure error={error} />
    </>
  );
}
