import type { Entity } from "../api/types";
import { toEntity } from "../lib/address";
import { clip, shortName } from "../lib/words";
import { Icon } from "./Icon";

export function EntityLink({ entity, short }: { entity: Entity; short?: boolean }) {
  const label = !short && entity.label !== entity.name && entity.label;
  return (
    <a class="entity" href={toEntity(entity.id)} title={short ? entity.name : undefined}>
      <Icon name={entity.kind} />
      <span>
        {label && <span class="label">{label} </span>}
        {short ? clip(shortName(entity), 48) : clip(entity.name, 140)}
      </span>
    </a>
  );
}
