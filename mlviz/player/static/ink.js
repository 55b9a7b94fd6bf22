// @ts-check
// What a lecturer lays over the picture: the strokes of a pen, and a ring that points.

const SVG = "http://www.w3.org/2000/svg";

export class Ink {
  root = document.createElementNS(SVG, "svg");
  /** @type {SVGElement | null} */
  #ring = null;

  constructor() {
    this.root.classList.add("ink");
    this.root.ariaHidden = "true";
  }

  /**
   * Begin a stroke, and return the function that carries it on.
   * @param {Pair} start @returns {(pixel: Pair) => void}
   */
  stroke(start) {
    const line = this.root.appendChild(document.createElementNS(SVG, "polyline"));
    const pixels = [start];
    /** @param {Pair} pixel */
    const extend = (pixel) => {
      pixels.push(pixel);
      line.setAttribute("points", pixels.join(" "));
    };
    extend(start);
    return extend;
  }

  /**
   * Ring a place for a few seconds.
   * @param {Pair} pixel
   */
  point([x, y]) {
    this.#ring?.remove();
    const ring = this.root.appendChild(document.createElementNS(SVG, "circle"));
    ring.setAttribute("cx", `${x}`);
    ring.setAttribute("cy", `${y}`);
    ring.setAttribute("r", "26");
    ring.onanimationend = () => ring.remove();
    this.#ring = ring;
  }

  clear() {
    if (this.root.firstChild) this.root.replaceChildren();
  }
}
