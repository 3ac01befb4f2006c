import { asking, assertAccessible, button, link, pageTest, shows } from "./kit/page";
import { Program } from "./kit/program";

const ownDemo = { server: () => new Program().start("demo") };

pageTest(
  "a confirmed contradiction makes a decision stale, until it is undone",
  async (page) => {
    await page.goto("/#/review");
    const card = page.locator(".candidate", { hasText: "GPS traces" });
    await shows(card.locator(".sides"), /is 365 days.*is 90 days/);
    await button(card, "Confirm").click();
    await shows(card.getByRole("alert"), "Give your name");
    await page.keyboard.type("Ada");
    await button(card, "Reject").click();
    await shows(card, "Rejected by Ada");
    await button(card, "Undo").click();
    await card.getByLabel("Reason").fill("The policy is newer");
    await button(card, "Confirm").click();
    await shows(card, /ADR 4 Keep GPS traces for disputes is now\s*Stale/);

    await link(card, "Follow it up").click();
    const stale = page.locator("article", { hasText: "ADR 4" });
    await shows(stale, /contradicted by\s*Location data policy/);
    await button(stale, "Open a ticket").click();
    await shows(stale, "A ticket is open to revisit it");
    const other = page.locator("article", { hasText: "ADR 3" });
    await other.getByLabel("Reason").fill("The app backs off");
    await button(other, "It still holds").click();
    await link(page, "Audit trail").click();
    await shows(page.locator(".timeline li"), "The app backs off");
    await button(page.locator(".timeline li", { hasText: "The policy is newer" }), "Undo").click();
    await shows(page.locator(".timeline li"), /The policy is newer · undone/);
    await link(page, "Queue").click();
    await button(card, "Confirm").waitFor();
  },
  ownDemo,
);

const REPLACEMENT = `---
status: accepted
date: 2026-10-01
supersedes: ADR 5
---

# Use NATS for lock events

## Decision

We will use NATS for the events of lock-gateway, because it is simpler to run.
`;

pageTest(
  "an upload says what it changed, and a saved answer no longer holds",
  async (page) => {
    await page.goto(asking("Is ADR 5 still current?"));
    await button(page, "Save").click();
    await link(page.locator(".turn"), "Saved").click();
    await shows(page.locator(".page-head"), /Is ADR 5 still current\?.*Still holds/);

    await link(page, "Sources").click();
    await shows(page.locator(".source"), /handbook.*8 decisions.*Synced today/);
    await link(page, "Upload or paste").click();
    const file = { name: "0009-use-nats.md", mimeType: "text/markdown", buffer: Buffer.from(REPLACEMENT) };
    await page.locator("input[type=file]").setInputFiles(file);
    await shows(page.locator(".neighbours"), /Replaced.*ADR 5.*Added.*Use NATS for lock events/);
    await assertAccessible(page);
    await link(page, "Saved").click();
    await shows(page.locator(".rows li"), /Is ADR 5 still current\?.*Has changed/);

    await page.goBack();
    page.once("dialog", (dialog) => dialog.accept());
    await button(page, `Remove ${file.name}`).click();
    await link(page, file.name).waitFor({ state: "detached" });
    await link(page, "Saved").click();
    await shows(page.locator(".rows li"), "Still holds");
  },
  ownDemo,
);
