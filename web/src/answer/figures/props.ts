import type { Answer, Finding } from "../../api/types";

export type FigureProps = { finding: Finding; answer: Answer };

export const inRole = (finding: Finding | undefined, ...roles: string[]) =>
  finding?.results.filter((item) => roles.includes(item.role)) ?? [];
