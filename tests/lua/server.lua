-- A small web server's work: parses requests, keeps sessions and fills in pages.
local PAGES, REQUESTS = 150, 1500

local pages = {}
for number = 1, PAGES do
  pages["/page/" .. number] = ("<p>Section " .. number .. " for $user, visit $visits.</p>"):rep(4)
    .. ("<li>an entry that is never changed</li>"):rep(30)
end

local function parse(text)
  local request = { headers = {} }
  request.method, request.path = text:match("^(%u+) (%S+)")
  for key, value in text:gmatch("\n([%w-]+): ([^\n]*)") do request.headers[key:lower()] = value end
  return request
end

local sessions, sent, seed = {}, 0, 3
for _ = 1, REQUESTS do
  seed = (seed * 1103515245 + 12345) % 2147483648
  local draw = seed // 65536
  local page = draw % 10 < 8 and draw % 5 + 1 or draw % PAGES + 1
  local request = parse(("GET /page/%d HTTP/1.1\nHost: device\nCookie: user%d\nAccept: text/html"):format(page, draw % 300))
  local user = request.headers.cookie
  local session = sessions[user] or { user = user, visits = 0 }
  sessions[user] = session
  session.visits = session.visits + 1
  sent = sent + #pages[request.path]:gsub("%$(%a+)", session)
end
print(sent)
