import { byId } from "../dom";
import { recall, store } from "../work/storage";

/** The page follows the system's light or dark until the user chooses the other. */
export function setUpTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const toggle = byId("theme");
  let chosen = recall("theme");
  const isDark = () => (chosen ? chosen === "dark" : system.matches);
  const apply = () => {
    document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
    toggle.ariaPressed = `${isDark()}`;
  };
  toggle.onclick = () => {
    chosen = isDark() === system.matches ? (isDark() ? "light" : "dark") : null;
    store("theme", chosen);
    apply();
  };
  system.onchange = apply;
  apply();
}
