-- For Neovim 0.11 or later: add this to `init.lua`.
-- `%{get(b:, 'hlspv_context', '')}` in the status line shows the shader and the permutation that a buffer is read as.
vim.filetype.add({ extension = { hlsl = "hlsl", hlsli = "hlsl" } })
vim.lsp.config("hlspv", {
  cmd = { "hlspv", "lsp" },
  filetypes = { "hlsl" },
  root_markers = { "hlspv.toml", "compile_commands.json", ".git" },
  capabilities = { experimental = { hlspvContext = true } },
  handlers = {
    ["hlspv/context"] = function(_, context)
      vim.b[vim.uri_to_bufnr(context.uri)].hlspv_context = context.label
    end,
  },
  on_attach = function(client, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    local commands = { Pick = "pickContext", Spirv = "showSpirv", GenCost = "showGenCost", Expand = "expandMacro" }
    for name, command in pairs(commands) do
      vim.api.nvim_buf_create_user_command(buffer, "Hlspv" .. name, function()
        local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
        client:exec_cmd({ title = name, command = "hlspv." .. command, arguments = { at.textDocument.uri, at.position } })
      end, {})
    end
  end,
})
vim.lsp.enable("hlspv")
