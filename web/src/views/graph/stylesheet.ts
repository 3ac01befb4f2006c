import type { NodeSingular, StylesheetJson } from "cytoscape";
import { ICONS, type IconName } from "../../ui/icons";

export const FONT = "Inter, system-ui, sans-serif";

/** A canvas can't read the page's colour tokens, so an element works them out. */
function colour(token: string): string {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function icon(name: IconName, stroke: string): string {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="0 0 16 16"><path d="${ICONS[name]}" fill="none" stroke="${stroke}" stroke-width="1.3" stroke-linejoin="round" stroke-linecap="round"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export function stylesheet(): StylesheetJson {
  const [muted, accent, line] = [colour("muted"), colour("accent"), colour("line-strong")];
  const lit = {
    "line-color": accent,
    "target-arrow-color": accent,
    "line-opacity": 1,
    "z-index": 2,
  };
  return [
    {
      selector: "node",
      style: {
        shape: "round-rectangle",
        width: "data(width)",
        height: "data(height)",
        label: "data(label)",
        color: colour("text"),
        "font-family": FONT,
        "font-size": 13,
        "font-weight": 500,
        "line-height": 1.2,
        "text-wrap": "wrap",
        "text-justification": "left",
        "text-valign": "center",
        "text-margin-x": 10,
        "background-color": colour("raised"),
        "background-image": (node: NodeSingular) => icon(node.data("kind"), muted),
        "background-width": 15,
        "background-height": 15,
        "background-position-x": 10,
        "border-width": 1,
        "border-color": line,
        "overlay-opacity": 0,
      },
    },
    {
      selector: "edge",
      style: {
        width: 1,
        "curve-style": "bezier",
        "line-color": muted,
        "line-opacity": 0.45,
        "target-arrow-color": muted,
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.8,
        color: muted,
        "font-family": FONT,
        "font-size": 11,
        "text-background-color": colour("page"),
        "text-background-opacity": 1,
        "text-background-padding": "2px",
        events: "no",
      },
    },
    { selector: 'edge[grade="observed"], edge[grade="mentioned"]', style: { "line-style": "dashed" } },
    { selector: "edge.named, edge.path", style: { label: "data(label)" } },
    { selector: "edge.near", style: lit },
    { selector: "edge.path", style: { ...lit, width: 2.5 } },
    { selector: "node.path, node.chosen", style: { "border-color": accent, "border-width": 2 } },
    {
      selector: 'node[tone="warn"]',
      style: {
        "border-style": "double",
        "border-width": 4,
        "border-color": colour("warn"),
        "background-color": colour("warn-soft"),
      },
    },
    {
      selector: 'node[tone="ended"]',
      style: { "border-style": "dashed", color: muted, "background-color": colour("sunken") },
    },
    { selector: 'node[tone="open"]', style: { "border-style": "dotted" } },
    { selector: ".far", style: { opacity: 0.35 } },
  ];
}
