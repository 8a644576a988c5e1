// A board on the page: its holes can be painted, and chosen by mouse or keyboard.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Strings among `children` stay text. */
function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function counted(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** The index of the least of `costs`, or -1 if all are infinite. */
function cheapest(costs) {
  const least = Math.min(...costs);
  return least < Infinity ? costs.indexOf(least) : -1;
}

class Board {
  constructor(svg, data) {
    this.svg = svg;
    this.data = data;
    this.holes = [...svg.querySelectorAll(".hole")];
  }

  /** A copy of this board in `stage`. */
  copy(stage, label) {
    const svg = stage.appendChild(this.svg.cloneNode(true));
    svg.setAttribute("aria-label", label);
    return new Board(svg, this.data);
  }

  /** `look(hole)` gives each hole's CSS classes, its description, and any value to write in it. */
  paint(look) {
    this.holes.forEach((node, hole) => {
      const { classes, description, value = "" } = look(hole);
      const [title, , name, figure] = node.children;
      node.setAttribute("class", `hole ${classes}`);
      title.textContent = `${this.data.holes[hole]}: ${description}`;
      name.setAttribute("y", value ? -5 : 4);
      figure.textContent = value;
      figure.classList.toggle("long", value.length > 4);
      figure.classList.toggle("longer", value.length > 7);
    });
  }

  /** Adds the class `mark` to just these holes. */
  mark(mark, holes) {
    this.holes.forEach((node, hole) => node.classList.toggle(mark, holes.includes(hole)));
  }

  /** Marks the chosen holes, and makes the first of them the board's one tab stop. */
  choose(holes) {
    this.mark("chosen", holes);
    this.holes.forEach((node, hole) => node.setAttribute("aria-pressed", holes.includes(hole)));
    this.#tabStop(holes[0] ?? 0);
  }

  onChoose(choose) {
    this.holes.forEach((node, hole) => {
      node.setAttribute("role", "button");
      node.addEventListener("click", () => choose(hole));
      node.addEventListener("keydown", (event) => {
        if (event.altKey || event.ctrlKey || event.metaKey) return;
        if (event.key === "Enter" || event.key === " ") choose(hole);
        else if (event.key in ARROWS) this.#moveFocus(hole, ARROWS[event.key]);
        else return;
        event.preventDefault();
      });
    });
  }

  /** The hole that a jump passes over, where its ends determine that. */
  between(from, to) {
    const { points, lines } = this.data;
    if (lines) return lines.find(([a, , b]) => a === Math.min(from, to) && b === Math.max(from, to))[1];
    const [x, y] = [0, 1].map((axis) => (points[from][axis] + points[to][axis]) / 2);
    return cheapest(points.map(([u, v]) => Math.hypot(u - x, v - y)));
  }

  #tabStop(stop) {
    this.holes.forEach((node, hole) => node.setAttribute("tabindex", hole === stop ? 0 : -1));
  }

  /** Left and right follow reading order, so they reach every hole; up and down go to the nearest. */
  #moveFocus(from, [right, down]) {
    const [x, y] = this.data.points[from];
    const cost = ([u, v]) => ((v - y) * down > 0 ? Math.abs(v - y) + 3 * Math.abs(u - x) : Infinity);
    const to = right ? from + right : cheapest(this.data.points.map(cost));
    if (!this.holes[to]) return;
    this.#tabStop(to);
    this.holes[to].focus();
  }
}

