import { useState } from "preact/hooks";
import { Icon } from "./Icon";
import { Scroller } from "./layout";

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [outcome, setOutcome] = useState<string>();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
      setTimeout(() => setOutcome(undefined), 1500);
    } catch {
      // A page served over plain HTTP has no clipboard.
      prompt("Copy this:", text);
    }
  };
  return (
    <button type="button" class="button quiet" onClick={copy}>
      <Icon name={outcome ? "check" : "copy"} />
      <span aria-live="polite">{outcome ?? label}</span>
    </button>
  );
}

export function Snippet({ title, text }: { title: string; text: string }) {
  return (
    <div class="card snippet">
      <header>
        <span>{title}</span>
        <CopyButton text={text} />
      </header>
      <Scroller label={title}>
        <pre>{text}</pre>
      </Scroller>
    </div>
  );
}
