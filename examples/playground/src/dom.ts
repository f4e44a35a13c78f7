// All text reaches the page through these, as text nodes. Nothing is ever parsed as HTML.

export type Child = Node | string | false | null | undefined;
type Tag = keyof HTMLElementTagNameMap;
type Properties<T extends Tag> = Partial<Omit<HTMLElementTagNameMap[T], "innerHTML" | "outerHTML" | "style">>;

export function fill<E extends Element>(parent: E, ...children: Child[]): E {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return parent;
}

/** Leaves an element alone if it has the text already, so that it is neither drawn nor read out again. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Makes an element. Classes follow the tag, as in `p.hint`. */
export function h<T extends Tag>(
  name: T | `${T}.${string}`,
  properties: Properties<T> = {},
  ...children: Child[]
): HTMLElementTagNameMap[T] {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag as T), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

export function byId<E extends HTMLElement = HTMLElement>(id: string): E {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as E;
}

export function button(label: string, onclick: () => void, properties: Properties<"button"> = {}): HTMLButtonElement {
  return h("button", { type: "button", onclick, ...properties }, label);
}

/** Text in which backticks mark code, as they do in the compiler's messages and in the tutorials. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

export function table(headings: string[], rows: Child[][]): HTMLTableElement {
  const head = h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading)));
  const body = rows.map((row) => h("tr", {}, ...row.map((cell) => h("td", {}, cell))));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, ...body));
}

/** What a panel says when it has nothing else to show. */
export function placeholder(text: string): HTMLElement {
  return h("p.placeholder", {}, ...prose(text));
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
