// npm run types [SERVER] [FILE]: writes the API's types from a running server's OpenAPI document.
import { writeFile } from "node:fs/promises";
import openapiTS, { astToString } from "openapi-typescript";

const [server = "http://127.0.0.1:7717", file = "src/api/schema.d.ts"] = process.argv.slice(2);
const document = await (await fetch(new URL("/api/v1/openapi.json", server))).json();
// The page runs tools by name, and builds their forms from the schemas that it is sent.
const isUsed = ([path]) => path.startsWith("/api/") && !path.includes("/tools/");
document.paths = Object.fromEntries(Object.entries(document.paths).filter(isUsed));
const types = astToString(await openapiTS(document, { defaultNonNullable: false }), {
  formatOptions: { removeComments: true },
});
await writeFile(file, `// Written by \`npm run types\`.\n${types.replace(/^ *\w+\?: never;\n/gm, "")}`);
