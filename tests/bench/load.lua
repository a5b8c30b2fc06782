-- For wrk: sends the file named after `--` as the body, if there is one, and ends with a line for rig.py.
function init(args)
  if args[1] then
    wrk.method = "POST"
    wrk.body = assert(io.open(args[1], "rb")):read("*a")
  end
end

function done(summary)
  local errors = summary.errors
  local failures = errors.connect + errors.read + errors.write + errors.timeout + errors.status
  print(summary.requests, summary.duration, failures)
end
