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
  if (!fits("TB", 2 * GAP, 56) && !fits("LR", 16, 96)) pack(graph);
}

function pack(graph: Core) {
  const ranks = new Map<number, NodeSingular[]>();
  for (const node of graph
    .nodes()
    .toArray()
    .sort((a, b) => a.position("x") - b.position("x"))) {
    const y = Math.round(node.position("y"));
    ranks.set(y, [...(ranks.get(y) ?? []), node]);
  }
  const span = (nodes: NodeSingular[]) => nodes.reduce((sum, node) => sum + node.data("width") + GAP, 0);
  // Many nodes need more room than there is, and then take the shape of the stage.
  const shapely = Math.sqrt((span(graph.nodes().toArray()) * ROW * graph.width()) / Math.max(graph.height(), 1));
  const width = Math.max((graph.width() - 2 * MARGIN) / LEGIBLE, shapely);
  let y = 0;
  for (const [index, [, nodes]] of [...ranks].sort(([a], [b]) => a - b).entries()) {
    const perRow = Math.ceil(nodes.length / Math.ceil(span(nodes) / width));
    for (let start = 0; start < nodes.length; start += perRow, y += ROW) {
      const row = nodes.slice(start, start + perRow);
      const slack = Math.max(0, width - span(row)) / (row.length + 1);
      // Every other rank is set off a little, so that links seldom run straight through a node.
      let x = slack * (index % 2 ? 0.6 : 1.4);
      for (const node of row) {
        node.position({ x: x + span([node]) / 2, y });
        x += span([node]) + slack;
      }
    }
    y += RANK;
  }
}
