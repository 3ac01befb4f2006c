import { useState } from "preact/hooks";
import { Client } from "../api/client";
import { ApiError, json, KEY_REFUSED } from "../api/http";
import type { Workspaces } from "../api/types";
import { useAddress } from "../lib/address";
import { useLoad, useWindowEvent } from "../lib/hooks";
import { Failure, Loading } from "../ui/states";
import { Brand } from "./Brand";
import { KeyEntry } from "./KeyEntry";
import { Shell } from "./Shell";

/** Finds out who the reader is and what they may open. */
export function App() {
  const address = useAddress();
  const [needsKey, setNeedsKey] = useState(false);
  useWindowEvent(KEY_REFUSED, () => setNeedsKey(true));
  const asked = address.params.get("workspace");
  const entry = useLoad(asked ?? "", async (signal) => {
    const all = await json<Workspaces>("/workspaces", { signal });
    return { all, workspace: await new Client(asked ?? all.default, signal).get("") };
  });
  // A failed refresh leaves the open workspace on the screen, where each view reports its own errors.
  const [last, setLast] = useState(entry.data);
  if (entry.data && entry.data !== last) setLast(entry.data);
  const open = entry.data ?? (last?.workspace.name === (asked ?? last?.all.default) ? last : undefined);

  if (open && !needsKey) return <Shell key={open.workspace.name} {...open} address={address} refresh={entry.retry} />;
  const isElsewhere = asked && entry.error instanceof ApiError && entry.error.code !== "unreachable";
  return (
    <main class="door">
      <Brand />
      {needsKey ? <KeyEntry /> : entry.error ? <Failure error={entry.error} retry={entry.retry} /> : <Loading />}
      {!needsKey && isElsewhere && <a href="#/ask">Open your usual workspace</a>}
    </main>
  );
}
