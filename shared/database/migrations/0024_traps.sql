-- +goose Up

-- What a spider has learnt of the shapes of its URLs; see barren.Memory.
ALTER TABLE jobs ADD traps jsonb NOT NULL DEFAULT '{}';

-- What speaks for a spider's link; see barren.Lead.
ALTER TABLE tasks ADD lead smallint NOT NULL DEFAULT 0;

-- For a link that is refused as barren, a hash of its shape and lead, by which it is let in again. Otherwise 0.
ALTER TABLE tasks ADD held_as bigint NOT NULL DEFAULT 0;
CREATE INDEX tasks_held ON tasks (job, held_as, id) WHERE held_as <> 0;
