// npm test [-- --test-name-pattern=WORDS]: drives the page in Chromium, against the real program.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./bundle.js";

const env = { ...process.env };
if (!env.WHEREFORE_TEST_BINARY) {
  execFileSync("cargo", ["build", "--workspace", "--bin", "wherefore"], { cwd: root, stdio: "inherit" });
  const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { cwd: root });
  env.WHEREFORE_TEST_BINARY = join(JSON.parse(metadata).target_directory, "debug", "wherefore");
}

const outfile = join(root, ".tests", "main.js");
await build({
  absWorkingDir: root,
  entryPoints: ["tests/main.ts"],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
  sourcemap: "inline",
});
const flags = ["--enable-source-maps", "--test-reporter=spec", ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, [...flags, outfile], { cwd: root, env, stdio: "inherit" }).status ?? 1;
