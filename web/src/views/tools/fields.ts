// A tool's form, from its JSON Schema.
import type { Tool } from "../../api/types";

type Schema = {
  type?: string;
  description?: string;
  enum?: string[];
  const?: string;
  anyOf?: Schema[];
  oneOf?: Schema[];
};

export type Field = {
  name: string;
  about: string;
  type?: string;
  choices?: string[];
  isRequired: boolean;
  takesSeveral: boolean;
};

const COMMON: Record<string, Schema> = {
  limit: { type: "integer", description: "Results for each role; 0 is all." },
  known_at: { type: "string", description: "What the workspace knew at a time, or at a revision such as r12." },
};

const alternatives = (schema: Schema): Schema[] => (schema.anyOf ?? schema.oneOf)?.flatMap(alternatives) ?? [schema];

export function fieldsOf(tool: Tool): Field[] {
  const { properties, required } = tool.input_schema as { properties?: Record<string, Schema>; required?: string[] };
  return Object.entries({ ...properties, ...COMMON }).map(([name, schema]) => {
    const all = alternatives(schema);
    const type = all[0]?.type;
    const choices = type === "boolean" ? ["true", "false"] : all.flatMap((one) => one.enum ?? one.const ?? []);
    const takesSeveral = all.some((one) => one.type === "array");
    const about = `${schema.description?.replaceAll("`", "") ?? ""}${takesSeveral ? " Put ; between several." : ""}`;
    return {
      name,
      about,
      type,
      choices: choices.length ? choices : undefined,
      isRequired: !!required?.includes(name),
      takesSeveral,
    };
  });
}

export function argumentsOf(fields: Field[], given: (name: string) => string): Record<string, unknown> {
  const typed = ({ type, takesSeveral }: Field, text: string) => {
    if (type === "integer") return Number(text);
    if (type === "boolean") return text === "true";
    return type === "array" || (takesSeveral && text.includes(";")) ? text.split(";").map((part) => part.trim()) : text;
  };
  return Object.fromEntries(
    fields.filter(({ name }) => given(name)).map((field) => [field.name, typed(field, given(field.name))]),
  );
}
