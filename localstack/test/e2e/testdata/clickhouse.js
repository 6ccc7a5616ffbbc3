// Puts the embedded ClickHouse engine behind as much of the HTTP interface as Trawl uses.
// Usage: node clickhouse.js CHDB_FOLDER DATA_FOLDER
const { createServer } = require("node:http");
const { buffer } = require("node:stream/consumers");
const { gunzipSync } = require("node:zlib");

const [chdb, data] = process.argv.slice(2);
const session = new (require(chdb).Session)(data);

async function run(request) {
  const { query, wait_end_of_query, ...settings } = Object.fromEntries(new URLSearchParams(request.url.split("?")[1]));
  const body = await buffer(request);
  if (!query) return session.query(body.toString(), "TabSeparated");
  const [, table, format] = query.match(/^INSERT INTO (\w+) FORMAT (\w+)$/);
  await session.insert({ table, format, settings, values: gunzipSync(body) });
  return "";
}

const server = createServer((request, response) =>
  run(request).then(
    (text) => response.end(text),
    (error) => response.writeHead(500).end(String(error)),
  ),
);
server.listen(0, "127.0.0.1", () => console.error(`listening on http://127.0.0.1:${server.address().port}`));
