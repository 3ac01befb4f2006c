import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const isRoot = process.getuid?.() === 0;

function find(): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.WHEREFORE_TEST_CHROMIUM ?? [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

/** Debian's build where we may install it, else Playwright's own. */
function install(): string {
  const run = (program: string, ...args: string[]) => spawnSync(program, args, { stdio: "inherit" }).status === 0;
  if (isRoot && run("apt-get", "update", "-qq"))
    run("apt-get", "install", "-qqy", "--no-install-recommends", "chromium");
  if (!find()) run("npx", "playwright-core", "install", "--no-shell", "chromium");
  const found = find();
  if (!found) throw new Error("Chromium could not be installed; put it on PATH, or set WHEREFORE_TEST_CHROMIUM");
  return found;
}

export const launch = () =>
  chromium.launch({
    executablePath: find() ?? install(),
    chromiumSandbox: !isRoot,
    args: ["--disable-gpu", "--disable-quic"],
  });
