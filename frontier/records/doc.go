// Package records owns what jobs store of pages. It has all the SQL on the tables records, versions,
// annexes, responses, last_records, last_responses and gone_records, and reads document_texts for them.
//
// A record's life:
//
//  1. A worker reads an [Item] from a [Response] that it has put in the archive.
//  2. In the commit of its task, a [Writer] compares the item with its page's last record and with
//     pages like it, and so finds it new, changed, unchanged or a duplicate. Its text (a version) and
//     its insight and Markdown (annexes) are stored only if neither of those has the same.
//  3. The record becomes its page's last record, and the response the one that a later job may reuse or
//     ask the site about. Last records belong to a history: that of a website, or of a tenant's jobs with
//     the same steps. The column that names a history is called memory.
//  4. When the job ends, a [Comparison] with earlier runs marks the pages that are gone. A run that is
//     not believed is taken out of the history again ([RestoreLast]). A retry's records are copied into
//     the job that it retries ([MergeReplace], [MergeAppend]).
//  5. A [Reader] lists, exports and compares records.
//  6. When its job's records expire, [Expire] deletes it. What it pointed at may be shared, so that
//     becomes a loose end, and is deleted once nothing uses it and no worker can be about to ([SettleLooseEnds]).
//
// Nothing here begins a transaction on a job. Writes join the caller's transaction and its batch of
// statements, so records commit together with their tasks.
package records
