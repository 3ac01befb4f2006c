import { to } from "../lib/address";
import { useSession } from "../lib/session";
import { Snippet } from "../ui/Copy";
import { Icon } from "../ui/Icon";
import { PageHead } from "../ui/layout";

/** What an empty workspace shows in place of any view. */
export function Welcome() {
  const { workspace } = useSession();
  const sync = `wherefore sync${workspace.name === "default" ? "" : ` --workspace ${workspace.name}`}`;
  return (
    <>
      <PageHead
        title="This workspace is empty"
        about="Point Wherefore at files that you already have: repositories, decision records, a service catalogue, or exports from Slack and Jira. It needs no configuration."
      />
      <Snippet title="Read a folder, on the server's machine" text={`${sync} ~/src`} />
      <Snippet title="Read a GitHub organisation" text={`${sync} github:YOUR-ORG`} />
      <Snippet title="Or look around a fictional company first" text="wherefore demo --listen 127.0.0.1:7718" />
      {workspace.rights.includes("write") && (
        <a class="button primary" href={to("sources", { tab: "add" })}>
          <Icon name="upload" />
          Upload or paste a file
        </a>
      )}
    </>
  );
}
