"""The Lua that makes each of the Redis store's operations atomic and one round trip.

    mitate:key:KEY       hash: `value`, and for each index that lists the key, `in:INDEX`
    mitate:index:INDEX   sorted set of keys
    mitate:stream:LANE   stream of a lane's keys, with one consumer group; `in:LANE` holds the entry's id
    mitate:bell:QUEUE    list that wakes a waiting process
    mitate:dumps         set that names, for each dump in progress, the set of keys changed since it began
    mitate:erasures      how many erasures the append-only file has not been rewritten since

Ranks travel as text, since Lua prints only 14 digits of a number.
"""

READ = """
local values = {}
for i, key in ipairs(ARGV) do values[i] = redis.call('HGET', 'mitate:key:' .. key, 'value') end
return values
"""

PAGE = """
local index, after, upto, limit = 'mitate:index:' .. ARGV[1], unpack(ARGV, 2)
local found = redis.call('ZRANGEBYSCORE', index, after, upto, 'WITHSCORES', 'LIMIT', 0, limit)
local rows = {}
for i = 1, #found, 2 do
  rows[#rows + 1] = {found[i], found[i + 1], redis.call('HGET', 'mitate:key:' .. found[i], 'value')}
end
return rows
"""

# Returns a character for each commit, 1 if it was applied. The same is kept as this client's receipt,
# so that a group sent again after a lost reply is answered and not applied.
#
# A full Redis refuses a script only at its first write, so a group is never applied in part.
COMMIT = """
local receipt, serial = 'mitate:receipt:' .. ARGV[1], tonumber(ARGV[2])
local last_serial, last_results = string.match(redis.call('GET', receipt) or '0 ', '(%d+) (%d*)')
if serial <= tonumber(last_serial) then return last_results end

local place
local function next_place()
  if not place then
    local time = redis.call('TIME')
    place = math.max(tonumber(redis.call('GET', 'mitate:sequence') or 0), time[1] * 1e6 + time[2])
  end
  place = place + 1
  return string.format('%.0f', place)
end

local function is_lane(index) return string.sub(index, 1, 5) == 'lane:' end

local function unlist(key, index)
  redis.call('ZREM', 'mitate:index:' .. index, key)
  local id = is_lane(index) and redis.call('HGET', 'mitate:key:' .. key, 'in:' .. index)
  if id then
    redis.call('XACK', 'mitate:stream:' .. index, 'workers', id)
    redis.call('XDEL', 'mitate:stream:' .. index, id)
  end
end

local dumps = redis.call('SMEMBERS', 'mitate:dumps')
local function touch(key)
  for _, changed in ipairs(dumps) do
    redis.call('SADD', changed, key)
    redis.call('EXPIRE', changed, 3600)
  end
end

local function delete(key)
  touch(key)
  for _, field in ipairs(redis.call('HKEYS', 'mitate:key:' .. key)) do
    if field ~= 'value' then unlist(key, string.sub(field, 4)) end
  end
  redis.call('DEL', 'mitate:key:' .. key)
end

local function put(key, value, listed, unlisted)
  touch(key)
  local hash = 'mitate:key:' .. key
  redis.call('HSET', hash, 'value', value)
  for _, index in ipairs(unlisted) do
    unlist(key, index)
    redis.call('HDEL', hash, 'in:' .. index)
  end
  for index, rank in pairs(listed) do
    local id = ''
    if is_lane(index) then
      unlist(key, index)
      redis.pcall('XGROUP', 'CREATE', 'mitate:stream:' .. index, 'workers', '0', 'MKSTREAM')
      id = redis.call('XADD', 'mitate:stream:' .. index, '*', 'key', key)
    end
    redis.call('ZADD', 'mitate:index:' .. index, rank == 'next' and next_place() or rank, key)
    redis.call('HSET', hash, 'in:' .. index, id)
  end
end

local function apply(expect, erase, writes)
  for key, digest in pairs(expect) do
    local value = redis.call('HGET', 'mitate:key:' .. key, 'value')
    if digest ~= (value and redis.sha1hex(value) or '') then return 0 end
  end
  for _, index in ipairs(erase) do
    for _, key in ipairs(redis.call('ZRANGE', 'mitate:index:' .. index, 0, -1)) do delete(key) end
  end
  for _, write in ipairs(writes) do
    if #write == 1 then delete(write[1]) else put(write[1], ARGV[3 + write[2]], write[3], write[4]) end
  end
  if #erase > 0 then redis.call('INCR', 'mitate:erasures') end
  return 1
end

local commits, bells = unpack(cjson.decode(ARGV[3]))
local results = {}
for i, commit in ipairs(commits) do results[i] = apply(unpack(commit)) end
results = table.concat(results)
if place then redis.call('SET', 'mitate:sequence', string.format('%.0f', place)) end
redis.call('SET', receipt, serial .. ' ' .. results, 'EX', 86400)
for _, queue in ipairs(bells) do
  redis.call('LPUSH', 'mitate:bell:' .. queue, '')
  redis.call('LTRIM', 'mitate:bell:' .. queue, 0, 0)
end
return results
"""

# Every worker reads as the same consumer: a claim is held by renewing it, not by a name.
CLAIM = """
local lane, lease = unpack(ARGV)
local stream = 'mitate:stream:' .. lane
if redis.call('EXISTS', stream) == 0 then return false end
local entry, times
local lapsed = redis.call('XPENDING', stream, 'workers', 'IDLE', lease, '-', '+', 1)[1]
if lapsed then
  entry, times = redis.call('XCLAIM', stream, 'workers', 'worker', 0, lapsed[1])[1], lapsed[4] + 1
else
  local fresh = redis.call('XREADGROUP', 'GROUP', 'workers', 'worker', 'COUNT', 1, 'STREAMS', stream, '>')
  if not fresh then return false end
  entry, times = fresh[1][2][1], 1
end
local key = entry[2][2]
local rank = redis.call('ZSCORE', 'mitate:index:' .. lane, key)
return {key, rank, redis.call('HGET', 'mitate:key:' .. key, 'value'), times}
"""

RENEW = """
local lane, key = unpack(ARGV)
local id = redis.call('HGET', 'mitate:key:' .. key, 'in:' .. lane)
if id then redis.call('XCLAIM', 'mitate:stream:' .. lane, 'workers', 'worker', 0, id, 'JUSTID') end
"""

# Given keys, reads them. Given none, ends the dump and reads what has changed since it began.
DUMP = """
local changed, keys = ARGV[1], {unpack(ARGV, 2)}
if #keys == 0 then
  keys = redis.call('SMEMBERS', changed)
  redis.call('SREM', 'mitate:dumps', changed)
  redis.call('DEL', changed)
end
local rows = {}
for i, key in ipairs(keys) do
  local row = {key, redis.call('HGET', 'mitate:key:' .. key, 'value')}
  for _, field in ipairs(redis.call('HKEYS', 'mitate:key:' .. key)) do
    if field ~= 'value' then
      row[#row + 1] = string.sub(field, 4)
      row[#row + 1] = redis.call('ZSCORE', 'mitate:index:' .. string.sub(field, 4), key)
    end
  end
  rows[i] = row
end
return rows
"""
