-- Types into a real Neovim, and reads what it shows.

local function await(what, test)
  assert(vim.wait(60000, test, 20), "waited in vain for " .. what)
end

local function keys(text)
  vim.api.nvim_feedkeys(vim.keycode(text), "xt", false)
end

local function open(name)
  vim.cmd.edit(vim.fn.fnameescape(name))
  await("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
  return vim.api.nvim_get_current_buf()
end

local function line(number)
  return vim.fn.getline(number)
end

local function mend()
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.kind == "quickfix" end })
end

vim.fn.writefile({ "# Un vétéran.", "veteran = d8" }, "règles.odds")
vim.fn.writefile({ 'use "règles.odds"', '["🎲 dé", 2d6]', "P(veteran > d6)" }, "essai.odds")
vim.fn.writefile({ '<!-- odds: use "règles.odds" -->', "", "🎲 Ça gagne 56%<!-- odds: P(veteran > d6) --> du temps." }, "livre.md")

local book = open("livre.md")
local script = open("essai.odds")
local function shows(label)
  return function()
    return vim.iter(vim.lsp.inlay_hint.get({ bufnr = script })):any(function(hint)
      return hint.inlay_hint.position.line == 2 and hint.inlay_hint.label == label
    end)
  end
end
await("an answer", shows("→ 56.25%"))

local die = #'["🎲 dé", '
await("colours", function()
  local token = (vim.lsp.semantic_tokens.get_at_pos(script, 1, die) or {})[1]
  return token and token.type == "type" and token.start_col == die and token.end_col == die + 3
end)

keys("2G0f2a <Esc>")
await("an error", function() return #vim.diagnostic.get(script) == 1 end)
assert(vim.diagnostic.get(script)[1].col == die)
mend()
await("the fix", function() return line(2) == '["🎲 dé", 2d6]' and #vim.diagnostic.get(script) == 0 end)

keys("3G0fv")
vim.lsp.buf.definition()
await("the definition", function() return vim.fn.expand("%:t") == "règles.odds" and vim.fn.line(".") == 2 end)
await("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)

-- It is never saved.
keys("$s10<Esc>")
await("a stale figure", function() return #vim.diagnostic.get(book) == 1 end)
assert(vim.diagnostic.get(book)[1].col == #"🎲 Ça gagne ")
vim.cmd.buffer(book)
keys("3G")
mend()
await("the mended figure", function() return line(3) == "🎲 Ça gagne 65%<!-- odds: P(veteran > d6) --> du temps." end)
vim.cmd.buffer(script)
await("the new answer", shows("→ 65%"))
io.stdout:write("all is well\n")
