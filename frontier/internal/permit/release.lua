-- Hands permits back and moves the host's breaker. Times are microseconds.
-- Returns {time that the host rests, failures in a row}.
local host, places, tenant = KEYS[1], KEYS[2], KEYS[3]
local health, retry_after = ARGV[1], tonumber(ARGV[2])
local trip, first_rest, max_rest, keep = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])
local for_credential, own_field = ARGV[7] == '1', ARGV[8]
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local state = redis.call('HMGET', host, 'rest', 'streak')
local rest, streak = tonumber(state[1]) or 0, tonumber(state[2]) or 0
local own_rest = for_credential and tonumber(redis.call('HGET', tenant, own_field)) or 0

redis.call('ZREM', places, unpack(ARGV, 9))
if health == 'well' then
  streak = 0
elseif health == 'troubled' and math.max(rest, own_rest) <= now then -- what was in flight when a rest began is no news
  streak = streak + 1
  if streak % trip == 0 then
    rest = now + math.min(first_rest * 2 ^ math.min(streak / trip - 1, 30), max_rest)
  end
end
if for_credential then
  redis.call('HSET', tenant, own_field, math.max(own_rest, now + retry_after))
  redis.call('PEXPIRE', tenant, math.max(redis.call('PTTL', tenant), keep + math.ceil(retry_after / 1000)))
  retry_after = 0
end
rest = math.max(rest, now + retry_after)

redis.call('HSET', host, 'rest', rest, 'streak', streak)
redis.call('PEXPIRE', host, keep + math.ceil((rest - now) / 1000))
return {rest - now, streak}
