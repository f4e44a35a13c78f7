/** Makes the arrow keys, Home and End move along a `tablist`, of which only the chosen tab is a stop for Tab. */
export function walkTabs(list: HTMLElement): void {
  list.addEventListener("keydown", (event) => {
    const tabs = () => [...list.querySelectorAll<HTMLElement>("[role=tab]")];
    const at = tabs().indexOf(event.target as HTMLElement);
    const steps: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs().length, Home: 0, End: -1 };
    const next = steps[event.key];
    if (at < 0 || next === undefined) return;
    event.preventDefault();
    tabs().at(next)?.click();
    tabs().at(next)?.focus();
  });
}

export function markTab(tab: HTMLElement, isChosen: boolean): void {
  tab.ariaSelected = `${isChosen}`;
  tab.tabIndex = isChosen ? 0 : -1;
}
