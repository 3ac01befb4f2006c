import { useState } from "preact/hooks";
import { inRole } from "../../answer/figures/props";
import { StaleDecision } from "../../answer/figures/Staleness";
import type { Item, Ticket } from "../../api/types";
import { toEntity, webAddress } from "../../lib/address";
import { useSession, useTool } from "../../lib/session";
import { shown, text } from "../../lib/words";
import { Snippet } from "../../ui/Copy";
import { Icon } from "../../ui/Icon";
import { Await, Empty, Failure } from "../../ui/states";
import { useSignedAction } from "./signature";

export function Remediation() {
  return (
    <Await loaded={useTool("stale", { as_of: undefined, limit: 0 })}>
      {(answer) => {
        const stale = inRole(answer.findings[0], "stale");
        if (!stale.length)
          return (
            <Empty icon="decision" title="No decision is stale">
              A decision is stale when what it rests on has been replaced or contradicted.
            </Empty>
          );
        return stale.map((item) => (
          <StaleDecision key={item.entity.id} item={item} answer={answer}>
            <Remedies item={item} />
          </StaleDecision>
        ));
      }}
    </Await>
  );
}

function Remedies({ item }: { item: Item }) {
  const { api } = useSession();
  const { act, busy, error, isAllowed } = useSignedAction();
  const [ticket, setTicket] = useState<Ticket>();
  const [reason, setReason] = useState("");
  const [decision, why] = [item.entity.id, reason.trim() || undefined];
  const [opened, reviewed, link] = [text(item, "remediation"), text(item, "reviewed_at"), webAddress(ticket?.link)];
  return (
    <>
      {opened && (
        <p class="row" role="status">
          <Icon name="ticket" />
          <span>
            <a href={toEntity(opened)}>A ticket</a> is open to revisit it
            {!!ticket?.assignees.length && `, assigned to ${ticket.assignees.map(({ name }) => name).join(", ")}`}.
          </span>
          {link && (
            <a class="button end" href={link} target="_blank" rel="noreferrer">
              File it in your tracker
              <Icon name="outside" />
            </a>
          )}
        </p>
      )}
      {opened && ticket && <Snippet title={ticket.title} text={ticket.body} />}
      {reviewed && (
        <p class="row" role="status">
          <Icon name="check" /> Found still valid on {shown(reviewed)}.
        </p>
      )}
      {isAllowed && !reviewed && (
        <footer class="row">
          <input
            class="grow"
            aria-label="Reason"
            placeholder="Reason"
            value={reason}
            onInput={(event) => setReason(event.currentTarget.value)}
          />
          <button
            type="button"
            class="button"
            disabled={busy}
            onClick={() => act((by) => api.post("/remediation/still-valid", { by, why, decision }))}
          >
            It still holds
          </button>
          {!opened && (
            <button
              type="button"
              class="button primary"
              disabled={busy}
              onClick={() => act((by) => api.post("/remediation/ticket", { by, why, decision }).then(setTicket))}
            >
              Open a ticket
            </button>
          )}
        </footer>
      )}
      <Failure error={error} />
    </>
  );
}
