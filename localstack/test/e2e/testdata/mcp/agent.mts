// Learns the demo shop, crawls it and searches it with the TypeScript SDK, and prints what it saw.
// Usage: agent.mjs SHOP http URL KEY, or agent.mjs SHOP stdio COMMAND ARGUMENT...
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

interface Marked<T> {
  untrusted_content: T;
}
interface Listing<T> extends Marked<T[]> {
  next_cursor?: string;
}
interface Job {
  job_id: string;
  status: string;
  ended: boolean;
  records: number;
}
interface Row {
  fields: { name: string; price: number };
}
interface Hit {
  record_id: string;
  url: string;
}

const [shop, kind, target, ...rest] = process.argv.slice(2);
const client = new Client({ name: "typescript", version: "1" });
const faults: string[] = [];
let notices = 0;
// The SDK handles a reply before a notice that it read along with it, and then no longer knows the notice's call.
client.onerror = (error) => (error.message.includes("progress notification for an unknown token") ? notices++ : faults.push(error.message));
await client.connect(
  kind === "stdio"
    ? new StdioClientTransport({ command: target, args: rest })
    : new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } } }),
);
// From here on the SDK holds each reply to its tool's output schema.
await client.listTools();

async function use<T>(name: string, args: Record<string, unknown>): Promise<T> {
  const result = await client.callTool({ name, arguments: args }, undefined, { onprogress: () => notices++, resetTimeoutOnProgress: true });
  if (result.isError) throw new Error(`${name}: ${JSON.stringify(result.content)}`);
  return result.structuredContent as T;
}

const page = await use<Marked<{ markdown: string }>>("fetch", { url: `${shop}products` });
const learned = await use<Marked<{ config: string }>>("learn", { url: `${shop}products`, examples: [{ name: "Gooseneck kettle", price: 49 }] });
let job = await use<Job>("crawl", { config: learned.untrusted_content.config });
while (!job.ended) job = await use<Job>("job", { job_id: job.job_id });

const rows: Row["fields"][] = [];
let cursor: string | undefined;
do {
  const part: Listing<Row> = await use("rows", { job_id: job.job_id, sort: "price", limit: 2, cursor });
  rows.push(...part.untrusted_content.map((row) => row.fields));
  cursor = part.next_cursor;
} while (cursor);

const hits = await use<Listing<Hit>>("search", { query: "teapot", job_id: job.job_id });
const found = await use<Marked<{ text: string }>>("read", { record_id: hits.untrusted_content[0].record_id, field: "name" });
await use("outcomes", { job_id: job.job_id });
await use("changes", { job_id: job.job_id });
await use("websites", {});

// Closing aborts what is still open, which the SDK reports as a fault.
console.log(JSON.stringify({ markdown: page.untrusted_content.markdown, job, rows, found: found.untrusted_content.text, notices, faults }));
await client.close();
