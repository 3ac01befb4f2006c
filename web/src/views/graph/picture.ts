import type { Link, Node } from "../../api/types";

/** `path` holds the ids of the links to highlight. */
export type Picture = { nodes: Node[]; links: Link[]; path: string[] };

export type Handlers = { onSelect: (id?: string) => void; onExpand: (id: string) => void };
export type PictureProps = Handlers & { picture: Picture; selected?: string };
