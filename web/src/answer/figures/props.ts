import type { Answer, Finding, Focus } from "../../api/types";

export type FigureProps = { finding: Finding; answer: Answer };

export type Role = Focus | "lead" | "claimed_successor" | "claimed_predecessor";

export const inRole = (finding: Finding | undefined, ...roles: Role[]) =>
  finding?.results.filter((item) => roles.some((role) => role === item.role)) ?? [];
