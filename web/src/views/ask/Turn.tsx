import { useEffect, useRef, useState } from "preact/hooks";
import { AnswerBody, isAnswered } from "../../answer/AnswerBody";
import { Steps } from "../../answer/Steps";
import type { Answer, Step } from "../../api/types";
import { ago, day } from "../../lib/dates";
import { useQuery, useSession } from "../../lib/session";
import { count } from "../../lib/words";
import { CopyButton } from "../../ui/Copy";
import { Icon } from "../../ui/Icon";
import { Await } from "../../ui/states";
import { SaveButton } from "./SaveButton";

type Props = {
  question: string;
  context?: string;
  isFollowUp: boolean;
  rephrased: (question: string) => string;
  onAnswer: (answer: Answer) => void;
};

/** One question, its steps as they stream, and its answer. */
export function Turn({ question, context, isFollowUp, rephrased, onAnswer }: Props) {
  const [steps, setSteps] = useState<Step[]>([]);
  const { asOf } = useSession();
  const turn = useRef<HTMLElement>(null);
  const loaded = useQuery([question, context], async (api, as_of) => {
    setSteps([]);
    const answer = await api.ask({ question, context, as_of }, (step) => setSteps((before) => [...before, step]));
    onAnswer(answer);
    return answer;
  });
  const hasAnswer = loaded.data !== undefined;
  useEffect(() => {
    if (isFollowUp) turn.current?.scrollIntoView({ block: hasAnswer ? "start" : "center" });
  }, [isFollowUp, hasAnswer]);
  return (
    <article ref={turn} class="turn stack">
      <header>
        <h1>{question}</h1>
        {loaded.data ? <Reading answer={loaded.data} steps={steps} /> : <Steps steps={steps} />}
      </header>
      <p class="unseen" role="status">
        {loaded.data && !loaded.loading && "The answer is ready."}
      </p>
      <Await loaded={loaded}>
        {(answer) => (
          <>
            <AnswerBody answer={answer} rephrased={rephrased} />
            <footer class="row">
              {(isAnswered(answer) || answer.status === "not_recorded") && (
                <SaveButton key={asOf} question={{ question, context, as_of: asOf }} />
              )}
              <CopyButton text={location.href} label="Copy link" />
              <Basis answer={answer} />
            </footer>
          </>
        )}
      </Await>
    </article>
  );
}

function Reading({ answer: { reading, basis }, steps }: { answer: Answer; steps: Step[] }) {
  const when = basis.period_from ? `${day(basis.period_from)} to ${day(basis.as_of)}` : `As of ${day(basis.as_of)}`;
  return (
    <div class="reading">
      {basis.as_of !== basis.asked_at && (
        <span class="badge warn">
          <Icon name="clock" />
          {when}
        </span>
      )}
      {reading && (
        <details class="fold">
          <summary>
            Read as {reading} · {count(steps.length, "step")}
          </summary>
          <Steps steps={steps} />
        </details>
      )}
    </div>
  );
}

function Basis({ answer: { basis } }: { answer: Answer }) {
  const oldest = basis.sources.map((source) => source.synced_at).sort()[0];
  return (
    <small class="end">
      Revision {basis.revision}
      {oldest && ` · synced ${ago(oldest, basis.asked_at)}`}
    </small>
  );
}
