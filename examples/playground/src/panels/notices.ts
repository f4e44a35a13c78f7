import { button, byId, type Child, fill, h, prose } from "../dom";

interface Notice {
  isError?: boolean;
  undo?: () => void;
  extra?: Child;
}

/** Says something at the foot of the window, in place of what was said before. Only plain news goes away by itself. */
export function notify(text: string, { isError, undo, extra }: Notice = {}): void {
  const dismiss = () => notice.remove();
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
  // An open dialog covers the page and makes it inert.
  for (const old of document.querySelectorAll(".notice")) old.remove();
  fill(document.querySelector("dialog[open] .notices") ?? byId("notices"), notice);
  if (!isError && !undo && !extra) setTimeout(dismiss, 6000);
}
