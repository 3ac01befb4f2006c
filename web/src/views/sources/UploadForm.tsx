import { useState } from "preact/hooks";
import { Icon } from "../../ui/Icon";

type Props = { busy: boolean; onUpload: (files: File[], onDone: () => void) => void };

export function UploadForm({ busy, onUpload }: Props) {
  const [isOver, setOver] = useState(false);
  const choose = (input: HTMLInputElement) => {
    const files = [...(input.files ?? [])];
    input.value = "";
    setOver(false);
    if (files.length) onUpload(files, () => {});
  };
  const paste = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const [name = "", text = ""] = ["name", "text"].map((field) => String(new FormData(form).get(field)));
    // The ending decides how a file is read, and pasted text is most often prose.
    const file = /\.\w+$|OWNERS$/.test(name.trim()) ? name.trim() : `${name.trim()}.md`;
    onUpload([new File([text], file)], () => form.reset());
  };
  return (
    <div class="sides">
      <label class="drop" data-over={isOver}>
        <Icon name="upload" />
        <strong>Drop files here, or choose some</strong>
        <small>
          Records, documents, catalogue entries, tables, exports or archives. A file replaces any of the same name.
        </small>
        <input
          type="file"
          multiple
          disabled={busy}
          onChange={(event) => choose(event.currentTarget)}
          onDragEnter={() => setOver(true)}
          onDragLeave={() => setOver(false)}
        />
      </label>
      <form class="stack tight" onSubmit={paste}>
        <label class="field">
          Or paste text
          <textarea name="text" rows={7} required />
        </label>
        <div class="row">
          <input class="grow" name="name" aria-label="File name" placeholder="File name, such as policy.md" required />
          <button type="submit" class="button primary" disabled={busy}>
            Add
          </button>
        </div>
      </form>
    </div>
  );
}
