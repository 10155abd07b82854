-- Does what a person would, and prints what they would see.
local function wait_for(condition)
  assert(vim.wait(30000, condition), "timed out")
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local ok, failure = pcall(function()
  wait_for(function() return #errors() > 0 end)
  local found = errors()[1]
  io.write(("%s at %d:%d\n"):format(found.code or found.user_data.lsp.code, found.lnum + 1, found.col))

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  wait_for(function() return #errors() == 0 end)
  vim.cmd("silent write")
  io.write("fixed\n")

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.definition()
  wait_for(function() return vim.fn.expand("%:t") ~= "SMHOUSER.DTA" end)
  io.write(("%s: %s\n"):format(vim.fn.expand("%:t"), vim.api.nvim_get_current_line():match("[^;]*")))
end)
if not ok then
  io.stderr:write(tostring(failure))
end
vim.cmd("qall!")
