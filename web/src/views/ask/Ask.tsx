import { useEffect, useState } from "preact/hooks";
import { go, to } from "../../lib/address";
import { keepThread } from "../../lib/history";
import { useTitle } from "../../lib/hooks";
import { useSession } from "../../lib/session";
import type { ViewProps } from "../../shell/views";
import { QuestionBox } from "./QuestionBox";
import { Start } from "./Start";
import { Turn } from "./Turn";

/** A thread: the address holds its questions, and each is asked with the context of the answer before. */
export function Ask({ params }: ViewProps) {
  const { workspace } = useSession();
  const questions = params.getAll("q").filter((question) => question.trim());
  const [contexts, setContexts] = useState<Record<string, string>>({});
  const upTo = (count: number) => JSON.stringify(questions.slice(0, count));
  const whole = upTo(questions.length);
  useTitle(questions.at(-1) ?? "Ask");
  useEffect(() => {
    if (whole !== "[]") keepThread(workspace.name, JSON.parse(whole));
  }, [workspace.name, whole]);

  if (!questions.length) return <Start />;
  return (
    <>
      {questions.map(
        (question, index) =>
          (index === 0 || upTo(index) in contexts) && (
            <Turn
              key={upTo(index + 1)}
              question={question}
              context={contexts[upTo(index)]}
              isFollowUp={index > 0}
              rephrased={(other) => to("ask", { q: [...questions.slice(0, index), other] })}
              onAnswer={({ context }) => setContexts((known) => ({ ...known, [upTo(index + 1)]: context }))}
            />
          ),
      )}
      <div class="follow-up">
        <QuestionBox
          label="Ask a follow-up, or something new"
          onAsk={(next) => go(to("ask", { q: [...questions, next] }))}
        />
      </div>
    </>
  );
}
