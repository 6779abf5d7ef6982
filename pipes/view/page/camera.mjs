// Pan and zoom, by mouse, wheel and touch.
/** @import { Area } from "./scene.d.ts" */

const MARGIN = 24;
const LARGEST = 3;
/** Below this scale, text is too small to read, and is costly to paint. */
const TINY = 0.3;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  smallest = 0.1;
  /** Whether the latest press moved, and so is no click. */
  dragged = false;

  /**
   * @param {SVGSVGElement} screen
   * @param {SVGGElement} world
   */
  constructor(screen, world) {
    this.screen = screen;
    this.world = world;
    /** @type {Map<number, PointerEvent>} */
    const pointers = new Map();
    screen.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      pointers.set(event.pointerId, event);
      this.dragged = false;
    });
    addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last || (!this.dragged && distance(last, event) < 4)) return;
      this.dragged = true;
      pointers.set(event.pointerId, event);
      const other = [...pointers.values()].find(({ pointerId }) => pointerId !== event.pointerId);
      if (other) this.zoom(distance(other, event) / Math.max(distance(other, last), 1), other);
      else this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
    });
    for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) addEventListener(end, ({ pointerId }) => pointers.delete(pointerId));
    screen.addEventListener("wheel", (event) => {
      event.preventDefault();
      // A pinch on a touchpad comes as small steps with the control key.
      const rate = event.deltaMode === 0 ? (event.ctrlKey ? 0.01 : 0.002) : 0.05;
      this.zoom(Math.exp(-event.deltaY * rate), event);
    }, { passive: false });
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.x += right;
    this.y += down;
    this.world.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
    this.world.classList.toggle("tiny", this.scale < TINY);
  }

  /**
   * @param {number} factor
   * @param {MouseEvent} [at] the point that stays; by default the middle
   */
  zoom(factor, at) {
    const { left, top, width, height } = this.screen.getBoundingClientRect();
    const [x, y] = at ? [at.clientX - left, at.clientY - top] : [width / 2, height / 2];
    const change = Math.min(Math.max(this.scale * factor, this.smallest), LARGEST) / this.scale;
    this.scale *= change;
    this.pan((x - this.x) * (1 - change), (y - this.y) * (1 - change));
  }

  /** @param {Area} area */
  scaleToFit(area) {
    const { width, height } = this.screen.getBoundingClientRect();
    return Math.max(Math.min((width - 2 * MARGIN) / area.width, (height - 2 * MARGIN) / area.height, 1.3), 1e-4);
  }

  /** @param {Area} area */
  centre(area, scale = this.scaleToFit(area)) {
    const { width, height } = this.screen.getBoundingClientRect();
    this.scale = scale;
    this.smallest = Math.min(this.smallest, scale / 2);
    this.pan(width / 2 - (area.x + area.width / 2) * scale - this.x, height / 2 - (area.y + area.height / 2) * scale - this.y);
  }

  /** @param {Area} area */
  sees(area) {
    const { width, height } = this.screen.getBoundingClientRect();
    const [left, top] = [this.x + area.x * this.scale, this.y + area.y * this.scale];
    return left >= 0 && top >= 0 && left + area.width * this.scale <= width && top + area.height * this.scale <= height;
  }
}

/**
 * @param {MouseEvent} a
 * @param {MouseEvent} b
 */
function distance(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}
