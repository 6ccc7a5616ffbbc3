-- Keeps the place of a request that is still under way, even if Redis was emptied meanwhile.
local places = KEYS[2]
local id, hold, keep = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local clock = redis.call('TIME')
redis.call('ZADD', places, clock[1] * 1000000 + clock[2] + hold, id)
return redis.call('PEXPIRE', places, keep)
