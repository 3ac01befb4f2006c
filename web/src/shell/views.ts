import type { FunctionComponent } from "preact";
import type { IconName } from "../ui/icons";
import { Ask } from "../views/ask/Ask";
import { EntityPage } from "../views/entity/EntityPage";
import { Explorer } from "../views/graph/Explorer";
import { Health } from "../views/health/Health";
import { Review } from "../views/review/Review";
import { Saved } from "../views/Saved";
import { Sources } from "../views/sources/Sources";
import { Tools } from "../views/tools/Tools";

export type ViewProps = { params: URLSearchParams };

type Entry = {
  name: string;
  View: FunctionComponent<ViewProps>;
  /** Those that have one are in the sidebar. */
  icon?: IconName;
  worksEmpty?: boolean;
  /** Whether the date control has no bearing on it. */
  isPresentOnly?: boolean;
};

export const VIEWS: Entry[] = [
  { name: "ask", View: Ask, icon: "message" },
  { name: "graph", View: Explorer, icon: "graph" },
  { name: "health", View: Health, icon: "health" },
  { name: "review", View: Review, icon: "review", isPresentOnly: true },
  { name: "saved", View: Saved, icon: "investigation", isPresentOnly: true },
  { name: "sources", View: Sources, icon: "sources", worksEmpty: true, isPresentOnly: true },
  { name: "tools", View: Tools, icon: "tools", worksEmpty: true },
  { name: "entity", View: EntityPage },
];
