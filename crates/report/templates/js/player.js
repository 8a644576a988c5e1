// Steps through a game, or plays it.

const MILLISECONDS_A_JUMP = 450;

class Player {
  #timer = null;

  constructor(root, board) {
    this.root = root;
    this.board = board;
    this.slider = root.querySelector("input");
    this.buttons = Object.fromEntries([...root.querySelectorAll("button")].map((node) => [node.dataset.action, node]));
    this.trail = document.createElementNS(board.svg.namespaceURI, "path");
    this.trail.setAttribute("class", "trail");
    board.svg.append(this.trail);

    const { first, back, play, next, last } = this.buttons;
    first.addEventListener("click", () => this.#seek(0));
    back.addEventListener("click", () => this.#seek(this.played - 1));
    next.addEventListener("click", () => this.#seek(this.played + 1));
    last.addEventListener("click", () => this.#seek(this.jumps.length));
    play.addEventListener("click", () => (this.#timer ? this.#pause() : this.#play()));
    this.slider.addEventListener("input", () => this.#seek(this.slider.valueAsNumber));
  }

  /** Each of `moves` is the holes that one peg visits, and those in brackets that it `isOver`. `note` says what the game is. It may have no `finish`. */
  load(vacant, finish, moves, note) {
    Object.assign(this, { vacant, finish, moves });
    this.jumps = moves.flatMap((path, move) => this.#jumpsOf(path).map((jump) => ({ ...jump, move })));
    this.items = moves.map((path, move) => element("span", this.#written(path, move) + (move + 1 < moves.length ? "," : "")));
    this.root.querySelector(".moves").replaceChildren(...this.items.flatMap((item) => [item, " "]));
    const length = `${counted(this.jumps.length, "jump")} in ${counted(moves.length, "move")}.`;
    this.root.querySelector(".about").textContent = `${length} ${note}`;
    this.slider.max = this.jumps.length;
    this.root.hidden = false;
    this.#seek(0);
  }

  close() {
    this.#pause();
    this.trail.removeAttribute("d");
    this.root.hidden = true;
  }

  #jumpsOf(path) {
    return path.flatMap(({ hole: to, isOver }, at) => {
      if (at === 0 || isOver) return [];
      const before = path[at - 1];
      if (before.isOver) return [{ from: path[at - 2].hole, over: before.hole, to }];
      return [{ from: before.hole, over: this.board.between(before.hole, to), to }];
    });
  }

  /** Off a lattice the eye cannot tell which hole is jumped, so each is named. */
  #written(path, move) {
    const { holes, lines } = this.board.data;
    const step = ({ over, to }) => (lines ? `-(${holes[over]})-${holes[to]}` : `-${holes[to]}`);
    return holes[path[0].hole] + this.jumps.filter((jump) => jump.move === move).map(step).join("");
  }

  #seek(played) {
    this.#pause();
    this.#show(played);
  }

  #play() {
    if (this.played === this.jumps.length) this.#show(0);
    this.buttons.play.textContent = "Pause";
    // A screen reader cannot keep up with a running game.
    this.root.querySelector(".progress").ariaLive = "off";
    this.#timer = setInterval(() => {
      if (this.played + 1 >= this.jumps.length) this.#pause();
      this.#show(this.played + 1);
    }, MILLISECONDS_A_JUMP);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    this.buttons.play.textContent = "Play";
    this.root.querySelector(".progress").ariaLive = "polite";
  }

  #show(played) {
    const { holes, points } = this.board.data;
    this.played = this.slider.value = Math.max(0, Math.min(played, this.jumps.length));
    const pegs = new Set(holes.keys());
    this.vacant.forEach((hole) => pegs.delete(hole));
    for (const { from, over, to } of this.jumps.slice(0, this.played)) {
      pegs.delete(from);
      pegs.delete(over);
      pegs.add(to);
    }
    const jump = this.jumps[this.played - 1];
    const state = (hole) => (pegs.has(hole) ? "peg" : "empty");
    this.board.paint((hole) => ({ classes: state(hole), description: state(hole) }));
    this.board.mark("chosen", [this.finish]);
    this.board.mark("moved", [jump?.to]);
    // The trail follows the current move from its start, so that a long sweep shows whole.
    const trail = this.jumps.slice(0, this.played).filter(({ move }) => move === jump.move);
    this.trail.setAttribute("d", trail.map(({ from, over, to }) => `M${points[from]}L${points[over]} ${points[to]}`).join(""));

    this.items.forEach((item, move) => (item.ariaCurrent = move === jump?.move ? "step" : null));
    const { first, back, next, last } = this.buttons;
    first.ariaDisabled = back.ariaDisabled = this.played === 0;
    next.ariaDisabled = last.ariaDisabled = this.played === this.jumps.length;
    this.root.querySelector(".progress").textContent = jump
      ? `Jump ${this.played} of ${this.jumps.length}: ${holes[jump.from]} over ${holes[jump.over]} to ${holes[jump.to]}. ${counted(pegs.size, "peg")} left.`
      : `The start, with ${counted(pegs.size, "peg")}.`;
  }
}

