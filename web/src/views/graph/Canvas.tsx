import { useEffect, useRef, useState } from "preact/hooks";
import { unreachable } from "../../api/http";
import { useLatest, useLoad, useWindowEvent } from "../../lib/hooks";
import { THEME_CHANGED } from "../../shell/theme";
import { Icon } from "../../ui/Icon";
import { Failure } from "../../ui/states";
import type { Drawing } from "./drawing";
import type { PictureProps } from "./picture";

export function Canvas(props: PictureProps) {
  const [container, latest] = [useRef<HTMLDivElement>(null), useLatest(props)];
  const [drawing, setDrawing] = useState<Drawing>();
  const library = useLoad("", () => import("./drawing").catch(() => Promise.reject(unreachable())));
  useEffect(() => {
    if (!library.data || !container.current) return;
    const made = new library.data.Drawing(container.current, {
      onSelect: (id) => latest.current.onSelect(id),
      onExpand: (id) => latest.current.onExpand(id),
    });
    setDrawing(made);
    return () => made.destroy();
  }, [library.data, container, latest]);
  useEffect(() => drawing?.show(props.picture, props.selected));
  useWindowEvent(THEME_CHANGED, () => drawing?.restyle());
  if (library.error) return <Failure error={library.error} retry={() => location.reload()} />;
  return (
    <>
      <div
        ref={container}
        class="canvas"
        role="img"
        aria-label="A drawing of the entities listed beside it"
        aria-busy={!drawing}
      />
      <div class="zoom card">
        <button type="button" class="button quiet" aria-label="Zoom in" onClick={() => drawing?.zoom(1.3)}>
          <Icon name="plus" />
        </button>
        <button type="button" class="button quiet" aria-label="Zoom out" onClick={() => drawing?.zoom(1 / 1.3)}>
          <Icon name="minus" />
        </button>
        <button type="button" class="button quiet" aria-label="Fit" onClick={() => drawing?.fit()}>
          <Icon name="fit" />
        </button>
      </div>
    </>
  );
}
