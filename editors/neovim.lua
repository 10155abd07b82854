-- Starts lorec's language server for the files that it reads. Put this in your init.lua.
local names = {
  "*.lst", "*.pcc", "*.pcg", "*.dta", "*.gen", "*.dice", "data.cgu", "*.prn", "*.map", "*.arr", "*.evt", "gameindex.txt",
}
local patterns = {}
for _, name in ipairs(names) do
  vim.list_extend(patterns, { name, name:upper() })
end

local client
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = patterns,
  callback = function(event)
    local config = { name = "lorec", cmd = { "lorec", "lsp" }, root_dir = vim.fn.getcwd() }
    if vim.lsp.start then
      vim.lsp.start(config)
    else -- Neovim 0.7
      client = client or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
