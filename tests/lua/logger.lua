-- A data logger: filters eight channels, keeps a history and formats a report now and then.
local CHANNELS, WINDOW, READINGS = 8, 32, 12000

local calibration = {}
for channel = 1, CHANNELS do
  local curve = {}
  for step = 1, 256 do curve[step] = step * (1 + channel / 100) end
  calibration[channel] = curve
end

local messages = {}
for code = 1, 1200 do
  messages[code] = string.format("E%04d: the sensor on bus %d reports a reading out of range", code, code % 7)
end

local filters = {}
for channel = 1, CHANNELS do
  local ring = {}
  for slot = 1, WINDOW do ring[slot] = 0 end
  filters[channel] = { ring = ring, at = 1, sum = 0 }
end

local seed = 1
local function read_sensor()
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 65536 % 256 + 1
end

local function filter(state, reading)
  state.sum = state.sum - state.ring[state.at] + reading.value
  state.ring[state.at] = reading.value
  state.at = state.at % WINDOW + 1
  return state.sum / WINDOW
end

local history, sent = {}, 0
for tick = 1, READINGS do
  local channel = tick % CHANNELS + 1
  local reading = { channel = channel, value = calibration[channel][read_sensor()] }
  local mean = filter(filters[channel], reading)
  if tick % 10 == 0 then
    history[#history + 1] = { tick = tick, channel = channel, mean = mean }
  end
  if tick % 50 == 0 then
    local lines = { messages[tick % #messages + 1] }
    for index = #history - 4, #history do
      lines[#lines + 1] = string.format("%d,%d,%.2f", history[index].tick, history[index].channel, history[index].mean)
    end
    sent = sent + #table.concat(lines, "\n")
  end
end
print(#history, sent)
