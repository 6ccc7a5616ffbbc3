// A frontend's use of the API: node client.mjs SERVER KEY URL. It prints what it saw, as JSON.
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { AuthService } from "./gen/trawl/v1/auth_pb.js";
import { JobService, JobStatus } from "./gen/trawl/v1/job_pb.js";

declare const process: { argv: string[] };
const [baseUrl, apiKey, url] = process.argv.slice(2);

const transport = createConnectTransport({ baseUrl });
const jobs = createClient(JobService, transport);
const refusal = await jobs.listJobs({}).then(
  () => "",
  (error) => Code[ConnectError.from(error).code],
);

const { tokens } = await createClient(AuthService, transport).login({ apiKey });
const signedIn = { headers: { Authorization: `Bearer ${tokens?.accessToken}` } };
const { job } = await jobs.createJob({ seedUrls: [url] }, signedIn);

const logs = [];
for await (const { entry } of jobs.streamLogs({ id: job?.id }, signedIn)) {
  logs.push({ message: entry?.message });
}
const { items } = await jobs.listJobs({}, signedIn);
const listed = items.map((item) => ({ id: item.id, status: JobStatus[item.status], stored: Number(item.counts?.stored) }));

console.log(JSON.stringify({ refusal, id: job?.id, logs, listed }));
