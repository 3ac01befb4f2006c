import type { Problem } from "../../api/types";
import { useFirst } from "../../ui/layout";

export function Problems({ problems }: { problems: Problem[] }) {
  const [first, more] = useFirst(problems, 10);
  return (
    <>
      <ul class="problems">
        {first.map(({ path, line, cause }) => (
          <li key={`${path} ${line} ${cause}`}>
            <code>{line ? `${path}:${line}` : path}</code>
            {cause}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
