// Lists the visible text whose contrast is below the 4.5 that WCAG's level AA asks for.
(() => {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pixel) throw new Error("there is no canvas");
  /** @param {string[]} layers are colours from back to front, which the canvas parses and blends. */
  const luminance = (layers) => {
    for (const colour of layers) {
      pixel.fillStyle = colour;
      pixel.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data]
      .map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const faint = [];
  for (const element of document.querySelectorAll("body *")) {
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    if (!hasText || element.getBoundingClientRect().width === 0) continue;
    const layers = [];
    for (let outer = /** @type {Element | null} */ (element); outer; outer = outer.parentElement) {
      layers.unshift(getComputedStyle(outer).backgroundColor);
    }
    const frame = element.closest(".stage")?.querySelector(".frame");
    if (frame) layers.push(getComputedStyle(frame).fill);
    const ink = getComputedStyle(element)[element instanceof SVGElement ? "fill" : "color"];
    const [back, front] = [luminance(["white", ...layers]) + 0.05, luminance([ink]) + 0.05];
    const ratio = Math.max(back, front) / Math.min(back, front);
    if (ratio < 4.5) faint.push(`${element.textContent.trim()}: ${ratio.toFixed(2)}`);
  }
  return faint;
})();
