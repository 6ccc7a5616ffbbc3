-- Grants a permit to start one request now, or says how long to wait. Times are microseconds.
-- Returns {1, time until the next permit, easy}, {0, time to wait, 0}, or {0, -1, 0} if all places are
-- taken. easy is 1 if nothing but the caller's own concurrency holds it back.
local host, places, tenant = KEYS[1], KEYS[2], KEYS[3]
local id, hold, busy = ARGV[1], tonumber(ARGV[2]), ARGV[3] == '1'
local trip, sticky, keep = tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local state = redis.call('HMGET', host, 'mark', 'rest', 'streak',
  'interval', 'interval_until', 'concurrency', 'concurrency_until', 'burst', 'burst_until')
local streak = tonumber(state[3]) or 0

-- Permits that ended well are handed back with the next request for one, to save a round trip.
if #ARGV > 11 then
  redis.call('ZREM', places, unpack(ARGV, 12))
  streak = 0
end

-- A limit is remembered for a moment, so that a job already at work obeys a stricter newcomer.
local function strictest(mine, at, pick)
  local theirs, expiry = tonumber(state[at]), tonumber(state[at + 1]) or 0
  if expiry > now and pick(mine, theirs) ~= mine then
    return theirs, expiry
  end
  return mine, now + sticky
end
local interval, interval_until = strictest(tonumber(ARGV[7]), 4, math.max)
local concurrency, concurrency_until = strictest(tonumber(ARGV[8]), 6, math.min)
local burst, burst_until = strictest(tonumber(ARGV[9]), 8, math.min)

-- mark is when the last request started, or earlier while unused burst remains. With none on
-- record no burst is granted, and a host that is being crawled is assumed to have just been asked.
local mark = tonumber(state[1]) or (busy and now or now - interval)
local ready = mark + interval
if interval ~= tonumber(ARGV[7]) then -- another job's rate binds only for as long as it is remembered
  ready = math.min(ready, interval_until)
end

-- The tenant's own rate has a mark of its own, which other tenants' requests do not move.
local own_interval, own = tonumber(ARGV[10]), redis.call('HMGET', tenant, 'mark', ARGV[11])
local own_mark = tonumber(own[1]) or (busy and not state[1] and now or now - own_interval)

local wait = math.max(ready, own_mark + own_interval, tonumber(state[2]) or 0, tonumber(own[2]) or 0) - now
local reply = {0, wait, 0}
if wait <= 0 then
  redis.call('ZREMRANGEBYSCORE', places, '-inf', now)
  if redis.call('ZCARD', places) >= (streak >= trip and 1 or concurrency) then
    reply = {0, -1, 0}
  else
    redis.call('ZADD', places, now + hold, id)
    redis.call('PEXPIRE', places, keep)
    mark = math.max(mark + interval, now - (burst - 1) * interval)
    own_mark = math.max(own_mark + own_interval, now - (burst - 1) * own_interval)
    local easy = interval == 0 and own_interval == 0 and streak == 0 and concurrency == tonumber(ARGV[8])
    reply = {1, math.max(mark + interval - now, own_mark + own_interval - now, 0), easy and 1 or 0}
  end
end

if own_interval > 0 then
  redis.call('HSET', tenant, 'mark', own_mark)
  redis.call('PEXPIRE', tenant, math.max(redis.call('PTTL', tenant), keep + math.ceil(own_interval / 1000)))
end
redis.call('HSET', host, 'mark', mark, 'streak', streak, 'interval', interval, 'interval_until', interval_until,
  'concurrency', concurrency, 'concurrency_until', concurrency_until, 'burst', burst, 'burst_until', burst_until)
redis.call('PEXPIRE', host, keep + math.ceil(math.max(wait, interval) / 1000))
return reply
