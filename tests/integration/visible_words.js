// Lays out each page of HTML in a frame that runs no scripts, and returns [shown, hidden]: the text
// that a reader can see, and the rest. It asks the browser where each word is and what lies
// behind it, and shares no logic with Hamlet.
const [pages, width] = arguments;
const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

function blendColors(colors) {
  for (const color of ["white", ...colors]) {
    canvas.fillStyle = color;
    canvas.fillRect(0, 0, 1, 1);
  }
  return canvas.getImageData(0, 0, 1, 1).data;
}

function hasContrast(element, box, view) {
  const style = view.getComputedStyle(element);
  if (style.textShadow !== "none") return true;
  const [x, y] = [box.left + box.width / 2 + view.scrollX, box.top + box.height / 2 + view.scrollY];
  view.scrollTo(x - 100, y - 100);
  const stack = view.document.elementsFromPoint(x - view.scrollX, y - view.scrollY);
  view.scrollTo(0, 0);
  // Hit tests skip the canvas, and the rows behind a cell.
  const behind = [view.document.documentElement, view.document.body];
  for (const layer of stack.slice(Math.max(stack.indexOf(element), 0)).reverse()) {
    if (layer.matches("td, th")) behind.push(layer.parentNode.parentNode, layer.parentNode);
    behind.push(layer);
  }
  const styles = behind.map((layer) => view.getComputedStyle(layer));
  const imageLayers = styles.filter((layer) => layer.backgroundImage !== "none");
  if (imageLayers.some((layer) => layer.backgroundClip === "text")) return true;
  if (imageLayers.length > 0) return !/^rgba.*, 0\)$/.test(style.webkitTextFillColor);
  const colors = styles.map((layer) => layer.backgroundColor);
  const [background, foreground] = [blendColors(colors), blendColors([...colors, style.webkitTextFillColor])];
  return background.some((channel, i) => Math.abs(channel - foreground[i]) > 26);
}

// Returns the rectangle to which the text of `element` is clipped, or null if it is invisible.
function getClipRect(element, view) {
  const own = view.getComputedStyle(element);
  if (own.visibility !== "visible" || parseFloat(own.fontSize) <= 3) return null;
  const clip = { left: 0, top: 0, right: Infinity, bottom: Infinity };
  let [opacity, isOutOfFlow] = [1, false];
  for (let [inner, outer] = [null, element]; outer; [inner, outer] = [outer, outer.parentElement]) {
    const style = view.getComputedStyle(outer);
    const isSummary = inner?.matches("summary:first-of-type");
    if (outer.matches("details:not([open])") && !isSummary) return null;
    opacity *= style.opacity;
    if (isOutOfFlow && style.position === "static") continue;
    isOutOfFlow = style.position === "absolute";
    if (style.overflow === "visible" || outer.matches("html, body")) continue;
    if (/^inline$|-row/.test(style.display)) continue;
    const box = outer.getBoundingClientRect();
    for (const side of ["left", "top"]) clip[side] = Math.max(clip[side], box[side]);
    for (const side of ["right", "bottom"]) clip[side] = Math.min(clip[side], box[side]);
  }
  return opacity > 0.1 ? clip : null;
}

function overlaps(a, b) {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
         Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
}

function classifyWords(view) {
  let [shown, hidden, last] = ["", "", null];
  const range = view.document.createRange();
  const walker = view.document.createTreeWalker(view.document, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const element = node.parentElement;
    if (element.matches("style, script, title") || !node.data.trim()) continue;
    const clip = getClipRect(element, view);
    let isLegible;
    for (const word of node.data.matchAll(/\S+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const boxes = clip ? [...range.getClientRects()] : [];
      const box = boxes.find((part) => overlaps(part, clip));
      if (box && (isLegible ??= hasContrast(element, box, view))) {
        const continuesWord = last && Math.abs(boxes[0].left - last.right) < 1 && word.index === 0 &&
                       boxes[0].top < last.bottom - 3 && boxes[0].bottom > last.top + 3;
        shown += (continuesWord ? "" : " ") + word[0];
        last = boxes.at(-1);
      } else {
        hidden += " " + word[0];
      }
    }
  }
  return [shown, hidden];
}

return pages.map((html) => {
  const frame = document.createElement("iframe");
  Object.assign(frame, { sandbox: "allow-same-origin", width, height: 900 });
  document.body.replaceChildren(frame);
  frame.contentDocument.open();
  frame.contentDocument.write(html);
  frame.contentDocument.close();
  return classifyWords(frame.contentWindow);
});
