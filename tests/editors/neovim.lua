-- Works on a copy of a project through Neovim's own commands, as a user would. The first argument is its folder.
for name in vim.fs.dir(arg[1]) do
  vim.fn.writefile(vim.fn.readfile(vim.fs.joinpath(arg[1], name)), name)
end
vim.cmd("filetype on | set hidden")

---@param what string
---@param is_so fun(): any
local function await(what, is_so)
  assert(vim.wait(120000, function() return is_so() and true or false end, 10), "this never happened: " .. what)
end

---@param buffer integer
---@return string
local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

---@param part string
local function await_text(part)
  await("a window shows " .. part, function()
    return vim.iter(vim.api.nvim_list_wins()):any(function(window)
      return text_of(vim.api.nvim_win_get_buf(window)):find(part, 1, true) ~= nil
    end)
  end)
end

---@param part string? What the buffer's one error says. Without it, there must be none.
local function await_error(part)
  await("the error " .. (part or "goes"), function()
    local errors = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
    return part and #errors == 1 and errors[1].message:find(part, 1, true) or not part and #errors == 0
  end)
end

---@param name string
---@param word string
local function go_to(name, word)
  vim.cmd("silent! fclose! | edit " .. name)
  await("the server has " .. name, function() return vim.b.hlspv_context end)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word, "c") > 0, word)
end

---@param open fun()
---@return string[]
local function listed(open)
  vim.fn.setqflist({}, "r", { items = {} })
  open()
  await("the quickfix list fills", function() return #vim.fn.getqflist() > 0 end)
  vim.cmd.cclose()
  return vim.tbl_map(function(entry) return vim.fs.basename(vim.fn.bufname(entry.bufnr)) .. ":" .. entry.lnum end, vim.fn.getqflist())
end

---@param found any
---@param expected any
local function same(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect(found))
end

-- A header is read within its shader.
go_to("shade.hlsli", "tint")
same(vim.b.hlspv_context, "lit.hlsl (FOG=0)")
vim.lsp.buf.hover()
await_text("offset 16, size 16, in the buffer at set 0, binding 3")

-- A missing brace is mended by its fix.
go_to("shade.hlsli", "^}")
vim.cmd("delete")
await_error("expected `}`")
vim.fn.cursor(7, 23)
vim.lsp.buf.code_action({ apply = true })
await_error(nil)
same(text_of(0), table.concat(vim.fn.readfile("shade.hlsli"), "\n"))

-- The error of another permutation comes with a save, and is the buffer's own once that is picked.
vim.cmd("silent %s/-density/-densty/ | silent write")
await_error("in lit.hlsl (FOG=1): unknown name `densty`")
vim.ui.select = function(items, _, choose) choose(items[2], 2) end
vim.cmd("HlspvPick")
await("the permutation changes", function() return vim.b.hlspv_context == "lit.hlsl (FOG=1)" end)
await_error("did you mean `density`?")
vim.cmd("silent %s/-densty/-density/ | silent write")
await_error(nil)
vim.cmd("HlspvSpirv")
await_text("; shade.hlsli:5: gain *= exp(-density * depth);")
go_to("shade.hlsli", "gain")
vim.cmd("HlspvGenCost")
await_text("lit.hlsl (FOG=1) on Gen12LP")

-- Hints, folds, highlights, documentation and the expansion of a macro.
go_to("lit.hlsl", "tint")
await("there are hints", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
same(
  vim.fn.sort(vim.tbl_map(function(hint) return hint.inlay_hint.label end, vim.lsp.inlay_hint.get({ bufnr = 0 }))),
  { "depth:", "gain:", "offset 0, then 12 bytes of padding", "offset 16", "set 0, binding 3" }
)
vim.cmd("setlocal foldmethod=expr foldexpr=v:lua.vim.lsp.foldexpr() foldlevel=9")
await("the buffer folds", function() return vim.fn.foldlevel(4) == 1 end)
go_to("lit.hlsl", "position.z")
vim.lsp.buf.document_highlight()
await("both uses are lit", function()
  return #vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("nvim.lsp.references"), 0, -1, {}) == 2
end)
go_to("lit.hlsl", "1))")
vim.lsp.buf.signature_help()
await_text("The color at a depth.")
go_to("lit.hlsl", "TWICE(shade")
vim.cmd("HlspvExpand")
await_text("(2 * (shade(position.z, 1)))")

-- Searches, and a rename that reaches the permutation which this buffer does not have.
go_to("lit.hlsl", "density")
same(listed(vim.lsp.buf.references), { "lit.hlsl:4", "shade.hlsli:5" })
same(listed(function() vim.lsp.buf.workspace_symbol("shade") end), { "shade.hlsli:2" })
go_to("shade.hlsli", "shade")
same(listed(vim.lsp.buf.incoming_calls), { "lit.hlsl:11" })
go_to("lit.hlsl", "density")
vim.lsp.buf.rename("thickness")
await("the header is edited", function() return text_of(vim.fn.bufnr("shade.hlsli")):find("-thickness", 1, true) end)

print("all steps have passed")
