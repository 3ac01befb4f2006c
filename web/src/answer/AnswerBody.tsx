import type { Answer } from "../api/types";
import { Section } from "../ui/layout";
import { Citations } from "./Citations";
import { Figure } from "./figures/Figure";
import { Paths } from "./Paths";
import { Prose } from "./Prose";
import { Refusal } from "./Refusal";
import { AllResults, Results } from "./Results";
import { SavedList } from "./SavedList";

export const isAnswered = ({ status }: Answer) => status === "answered" || status === "partial";

type Props = { answer: Answer; rephrased?: (question: string) => string; showsResults?: boolean };

export function AnswerBody({ answer, rephrased, showsResults }: Props) {
  const leads = answer.findings.flatMap(({ results }) => results.filter((item) => item.role === "lead"));
  if (!isAnswered(answer)) {
    return (
      <>
        <Refusal answer={answer} rephrased={rephrased} />
        {leads.length > 0 && (
          <Section title="Leads">
            <Results items={leads} answer={answer} />
          </Section>
        )}
        <Citations answer={answer} />
      </>
    );
  }
  return (
    <>
      {answer.status === "partial" && <p class="badge warn">Answered in part</p>}
      {answer.certainty === "likely" && <p class="badge warn">Likely: check it against its source</p>}
      <Prose answer={answer} />
      {answer.findings.map((finding) => (
        <Figure key={JSON.stringify([finding.tool, finding.args])} finding={finding} answer={answer} />
      ))}
      <Paths answer={answer} />
      <Citations answer={answer} />
      {!!answer.investigations?.length && (
        <Section title="Looked into before">
          <SavedList saved={answer.investigations} />
        </Section>
      )}
      <AllResults answer={answer} open={showsResults} />
    </>
  );
}
