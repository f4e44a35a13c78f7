import { h } from "../dom";
import type { Picture } from "../run/images";

/** A picture without its alpha. Pointing at a pixel shows all four of its values. */
export function pictureView({ name, size, bytes }: Picture, caption = name): HTMLElement {
  const canvas = h("canvas", { width: size, height: size, role: "img", ariaLabel: caption });
  const opaque = bytes.slice();
  for (let alpha = 3; alpha < opaque.length; alpha += 4) opaque[alpha] = 255;
  canvas.getContext("2d")?.putImageData(new ImageData(opaque, size), 0, 0);
  const label = h("figcaption", {}, caption);
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const pixel = (at: number) => Math.max(0, Math.min(size - 1, Math.floor((size * at) / canvas.clientWidth)));
    const [x, y] = [pixel(offsetX), pixel(offsetY)];
    const start = 4 * (y * size + x);
    label.textContent = `${x}, ${y}: ${Array.from(bytes.slice(start, start + 4), (it) => (it / 255).toFixed(2)).join(" ")}`;
  };
  canvas.onpointerleave = () => label.replaceChildren(caption);
  return h("figure", {}, canvas, label);
}
