import type { Core, NodeSingular } from "cytoscape";

export const MARGIN = 28;
/** Below this zoom, names are hard to read. */
const LEGIBLE = 0.8;
const [GAP, ROW, RANK] = [24, 56, 24];

/** In ranks: down if that is legible, else across, else down with the ranks packed to the width at hand. */
export function layOut(graph: Core) {
  const fits = (rankDir: string, nodeSep: number, rankSep: number) => {
    const options = { name: "dagre", rankDir, nodeSep, rankSep, fit: false };
    // A highlighted path decides the ranks, so that it runs one way.
    const path = graph.edges(".path");
    const others = graph.edges().filter((edge) => !edge.source().hasClass("path") || !edge.target().hasClass("path"));
    graph.nodes().union(path).union(others).layout(options).run();
    const { w, h } = graph.nodes().boundingBox();
    return w * LEGIBLE <= graph.width() - 2 * MARGIN && h * LEGIBLE <= graph.height() - 2 * MARGIN;
  };
  if (!fits("TB", 2 * GAP, 56) && !fits("LR", 16, 96) && !fits("TB", GAP, 40)) pack(graph);
}

const span = (nodes: NodeSingular[]) => nodes.reduce((sum, node) => sum + node.data("width") + GAP, 0);

/** Breaks each rank into even rows of about this width. */
function wrap(ranks: NodeSingular[][], width: number) {
  const rows: { nodes: NodeSingular[]; y: number }[] = [];
  let y = 0;
  for (const rank of ranks) {
    const perRow = Math.ceil(rank.length / Math.ceil(span(rank) / width));
    for (let start = 0; start < rank.length; start += perRow, y += ROW)
      rows.push({ nodes: rank.slice(start, start + perRow), y });
    y += RANK;
  }
  return { rows, width: Math.max(width, ...rows.map((row) => span(row.nodes))), height: y };
}

/** Keeps the ranks and their order, wrapped at whichever width leaves the names largest. */
function pack(graph: Core) {
  const nodes = graph
    .nodes()
    .toArray()
    .sort((a, b) => a.position("x") - b.position("x"));
  const level = (node: NodeSingular) => Math.round(node.position("y"));
  const ranks = [...new Set(nodes.map(level))]
    .sort((a, b) => a - b)
    .map((y) => nodes.filter((node) => level(node) === y));
  const zoom = ({ width, height }: ReturnType<typeof wrap>) => Math.min(graph.width() / width, graph.height() / height);
  const tried = [0.9, 1, 1.15, 1.3, 1.5, 2, 3].map((times) => wrap(ranks, Math.max(graph.width(), 200) * times));
  const { rows, width } = tried.reduce((best, other) => (zoom(other) > zoom(best) ? other : best));
  for (const [index, row] of rows.entries()) {
    const slack = (width - span(row.nodes)) / (row.nodes.length + 1);
    // Every other row is set off a little, so that links seldom run straight through a node.
    let x = slack * (index % 2 ? 0.7 : 1.3);
    for (const node of row.nodes) {
      node.position({ x: x + span([node]) / 2, y: row.y });
      x += span([node]) + slack;
    }
  }
}
