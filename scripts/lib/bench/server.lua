-- For wrk: sends the requests of a file in turn. Each line is METHOD, PATH, TOKEN and BODY, with tabs between.

local requests, turn = {}, 0

function init(arguments)
  for line in io.lines(arguments[1]) do
    local method, path, token, body = line:match("([^\t]*)\t([^\t]*)\t([^\t]*)\t(.*)")
    requests[#requests + 1] = wrk.format(method, path, { Authorization = "Bearer " .. token }, body ~= "" and body or nil)
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('\n{"rate": %f, "p95": %f, "bytes": %f, "errors": %d}\n',
    summary.requests / summary.duration * 1e6, latency:percentile(95) / 1e3, summary.bytes / summary.requests,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
