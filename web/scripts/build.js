// Writes dist/. With --check, fails if dist/ is not what the sources give.
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle, root } from "./bundle.js";

const dist = join(root, "dist");
const files = await bundle();
await mkdir(dist, { recursive: true });

// Files that are right are left alone, since touching one makes Cargo rebuild the server.
for (const name of new Set([...files.keys(), ...(await readdir(dist))])) {
  const [path, wanted] = [join(dist, name), files.get(name)];
  const found = await readFile(path).catch(() => undefined);
  if (wanted && found?.equals(wanted)) continue;
  if (process.argv.includes("--check")) {
    console.error(`dist/${name} is out of date; run \`npm run build\` in web/`);
    process.exitCode = 1;
  } else {
    await (wanted ? writeFile(path, wanted) : rm(path));
  }
}
