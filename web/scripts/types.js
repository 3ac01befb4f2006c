// npm run types [SERVER] [FOLDER]: writes the API's types and the verbs of relations from a running server's OpenAPI document.
import { writeFile } from "node:fs/promises";
import openapiTS, { astToString } from "openapi-typescript";

const [server = "http://127.0.0.1:7717", folder = "src/api"] = process.argv.slice(2);
const document = await (await fetch(new URL("/api/v1/openapi.json", server))).json();
// The page runs tools by name, and builds their forms from the schemas that it is sent.
const isUsed = ([path]) => path.startsWith("/api/") && !path.includes("/tools/");
document.paths = Object.fromEntries(Object.entries(document.paths).filter(isUsed));
const types = astToString(await openapiTS(document, { defaultNonNullable: false }), {
  formatOptions: { removeComments: true },
});
const verbs = Object.entries(document.components.schemas.Relation["x-verbs"]);
const lines = verbs.map(([relation, words]) => `  "${relation}": ${JSON.stringify(words)}`);
await writeFile(`${folder}/verbs.json`, `{\n${lines.join(",\n")}\n}\n`);
await writeFile(
  `${folder}/schema.d.ts`,
  `// Written by \`npm run types\`.\n${types.replace(/^ *\w+\?: never;\n/gm, "")}`,
);
