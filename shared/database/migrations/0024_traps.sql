-- +goose Up

-- What a spider has learnt of the shapes of its URLs; see barren.Memory.
ALTER TABLE jobs ADD traps jsonb NOT NULL DEFAULT '{}';

-- What speaks for a spider's link; see barren.Lead.
ALTER TABLE tasks ADD lead smallint NOT NULL DEFAULT 0;
