-- Hands permits back and moves the host's breaker. Times are microseconds.
-- Returns {time that the host rests, failures in a row}.
local host, places = KEYS[1], KEYS[2]
local health, retry_after = ARGV[1], tonumber(ARGV[2])
local trip, first_rest, max_rest, keep = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local state = redis.call('HMGET', host, 'rest', 'streak')
local rest, streak = tonumber(state[1]) or 0, tonumber(state[2]) or 0

redis.call('ZREM', places, unpack(ARGV, 7))
if health == 'well' then
  streak = 0
elseif health == 'troubled' and rest <= now then -- what was in flight when a rest began is no news
  streak = streak + 1
  if streak % trip == 0 then
    rest = now + math.min(first_rest * 2 ^ math.min(streak / trip - 1, 30), max_rest)
  end
end
rest = math.max(rest, now + retry_after)

redis.call('HSET', host, 'rest', rest, 'streak', streak)
redis.call('PEXPIRE', host, keep + math.ceil((rest - now) / 1000))
return {rest - now, streak}
