import { recall, remember } from "../lib/storage";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];
export const THEME_CHANGED = "theme-changed";

export const storedTheme = (): Theme => THEMES.find((theme) => theme === recall("theme")) ?? "system";

export function applyTheme(theme: Theme) {
  remember("theme", theme);
  document.documentElement.dataset.theme = theme;
  dispatchEvent(new Event(THEME_CHANGED));
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => dispatchEvent(new Event(THEME_CHANGED)));
