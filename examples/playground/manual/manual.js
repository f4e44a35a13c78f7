// Puts a way back to the playground on every page. mdBook defines `path_to_root`.
const link = document.createElement("a");
Object.assign(link, { className: "try", href: `${path_to_root}../index.html`, textContent: "Playground" });
document.querySelector(".right-buttons")?.append(link);
