import { button, byId, type Child, fill, h, prose } from "../dom";

interface Notice {
  isError?: boolean;
  undo?: () => void;
  extra?: Child;
}

/** Takes away what was said about a project, before another is shown. An offer to undo holds for any. */
export function clearNotice(): void {
  document.querySelector(".notice:not(.undoable)")?.remove();
}

/** Says something at the foot of the window, in place of what was said before. Only plain news goes away by itself. */
export function notify(text: string, { isError, undo, extra }: Notice = {}): void {
  const focused = document.activeElement;
  const dismiss = () => {
    if (notice.contains(document.activeElement) && focused instanceof HTMLElement) focused.focus();
    notice.remove();
  };
  const undone = () => {
    dismiss();
    undo?.();
  };
  const notice = h(
    isError ? "div.notice.error" : "div.notice",
    { role: isError ? "alert" : "status" },
    h("span", {}, ...prose(text)),
    extra,
    undo && button("Undo", undone),
    button("×", dismiss, { ariaLabel: "Dismiss", className: "quiet" }),
  );
  notice.classList.toggle("undoable", Boolean(undo));
  notice.onkeydown = ({ key }) => void (key === "Escape" && dismiss());
  // An open dialog covers the page and makes it inert.
  for (const old of document.querySelectorAll(".notice")) old.remove();
  fill(document.querySelector("dialog[open] .notices") ?? byId("notices"), notice);
  if (!isError && !undo && !extra) setTimeout(dismiss, 6000);
}
