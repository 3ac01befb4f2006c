// npm run dev [SERVER] [PORT]: bundles the page at each reload, and passes the API on to a running server.
import { createServer, request } from "node:http";
import { extname } from "node:path";
import { bundle } from "./bundle.js";

const [server = "http://127.0.0.1:7717", port = "7718"] = process.argv.slice(2);
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
let files = await bundle();

createServer(async (incoming, outgoing) => {
  const { pathname, search } = new URL(incoming.url, server);
  if (pathname.startsWith("/api/")) {
    const passed = request(server, { path: pathname + search, method: incoming.method, headers: incoming.headers });
    passed.on("response", (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)));
    incoming.pipe(passed.on("error", () => outgoing.destroy()));
    return;
  }
  if (pathname === "/") files = await bundle().catch(() => files);
  const name = pathname.slice(1) || "index.html";
  outgoing.writeHead(files.has(name) ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
  outgoing.end(files.get(name));
}).listen(Number(port), "127.0.0.1", () => console.log(`http://127.0.0.1:${port}, with the API of ${server}`));
