-- For Neovim 0.11 or later: add this to `init.lua`.
vim.filetype.add({ extension = { hlsl = "hlsl", hlsli = "hlsl" } })
vim.lsp.config("hlspv", {
  cmd = { "hlspv", "lsp" },
  filetypes = { "hlsl" },
  root_markers = { "hlspv.toml", ".git" },
})
vim.lsp.enable("hlspv")
