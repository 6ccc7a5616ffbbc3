-- +goose Up

-- The cap on browsers. A browser runs only on a seat, and each fleet process that has seats, or is in
-- line for its first, has a row. Whoever changes one locks the table first.
CREATE TABLE browsers (
    -- The advisory lock that the process holds while it lives. A row without it counts for nothing.
    holder     bigint PRIMARY KEY,
    seats      integer NOT NULL CHECK (seats >= 0),
    running    integer NOT NULL CHECK (running BETWEEN 0 AND seats),
    contexts   integer NOT NULL CHECK (contexts >= 0),
    -- Set while it has no seat.
    in_line_at timestamptz CHECK ((in_line_at IS NULL) = (seats > 0)),
    -- It has tasks in hand that wait for a browser.
    blocked    boolean NOT NULL,
    heard_at   timestamptz NOT NULL
);
