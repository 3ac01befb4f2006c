// Syncs and uploads run in the background, and are asked about until they end.
import type { Upload } from "../../api/types";
import { capital } from "../../lib/words";

export type Progress = Pick<Upload, "state" | "stage" | "share" | "error">;

export async function untilDone<T extends Progress>(check: () => Promise<T>, onProgress: (now: T) => void): Promise<T> {
  for (let pause = 100; ; pause = Math.min(pause * 1.5, 1500)) {
    const now = await check();
    if (now.state === "failed") throw new Error(now.error ?? "It failed; the server's log says why.");
    if (now.state === "done") return now;
    onProgress(now);
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

export function ProgressBar({ progress }: { progress?: Progress }) {
  const words = capital(progress?.stage ?? (progress?.state === "queued" ? "waiting its turn" : "reading"));
  return (
    <p class="row muted" role="status" aria-busy="true">
      {progress?.share ? <progress aria-label={words} value={progress.share} /> : <progress aria-label={words} />}
      {words}
    </p>
  );
}
