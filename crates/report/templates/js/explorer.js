// Links a board's start, its finishes, the solution or proof, and the chart of levels.

function showFacts(panel, facts) {
  // A count that is too long for its line breaks after a comma.
  const breakable = (text) => {
    const value = element("dd", "");
    value.append(...String(text).split(/(?<=,)/).flatMap((group) => [group, document.createElement("wbr")]));
    return value;
  };
  panel.querySelector(".facts").replaceChildren(...facts.flatMap(([term, text]) => [element("dt", term), breakable(text)]));
}

class Explorer {
  constructor(article) {
    this.article = article;
    const data = (this.data = JSON.parse(article.querySelector("script").textContent));
    const panel = (name) => article.querySelector(`.panel.${name}`);
    this.panels = { start: panel("start"), finish: panel("finish"), outcome: panel("outcome") };
    this.startBoard = new Board(this.panels.start.querySelector("svg"), data);
    this.finishBoard = this.startBoard.copy(this.panels.finish.querySelector(".stage"), "Finishes of the chosen start");
    this.outcomeBoard = this.startBoard.copy(this.panels.outcome.querySelector(".stage"), "Solution or proof");
    this.player = new Player(article.querySelector(".player"), this.outcomeBoard);
    this.startChoice = this.panels.start.querySelector("select");
    this.finishChoice = article.querySelector(".hole-choice");
    this.measureChoice = article.querySelector(".measure");
    this.levelChoice = article.querySelector(".levels select");

    this.startChoice.append(...data.starts.map((start, index) => new Option(start.name, index)));
    this.measureChoice.append(new Option("Verdict", -1), ...data.measures.map(({ title }, index) => new Option(title, index)));
    this.measureChoice.value = data.measures.findIndex((measure) => measure.range);
    this.measureChoice.parentElement.hidden = data.measures.length === 0;
    this.#listen();
    this.#linkTable();
    article.querySelector(".explorer").classList.add("live");
    article.querySelectorAll(".panel, .start .control, .levels .control").forEach((node) => (node.hidden = false));
    this.#chooseStart(data.featured.start, data.featured.hole);
  }

  #listen() {
    this.startBoard.onChoose((hole) => {
      const containing = ({ vacant }) => (vacant.includes(hole) ? vacant.length : Infinity);
      const start = cheapest(this.data.starts.map(containing));
      if (start >= 0) this.#chooseStart(start);
    });
    this.finishBoard.onChoose((hole) => this.finishes.has(hole) && this.#chooseFinish(hole));
    this.startChoice.addEventListener("change", () => this.#chooseStart(Number(this.startChoice.value)));
    this.finishChoice.addEventListener("change", () => this.#chooseFinish(Number(this.finishChoice.value)));
    this.measureChoice.addEventListener("change", () => this.#paintFinishes());
    this.levelChoice?.addEventListener("change", () => this.#showLevels(this.levelChoice.value));
  }

  /** Makes each verdict in the table of pairs a button that shows the pair on the board. */
  #linkTable() {
    for (const { cells: [start, finish, , verdict] } of this.article.querySelectorAll(".pairs tbody tr")) {
      const button = element("button", verdict.textContent);
      button.title = `Show ${start.textContent} → ${finish.textContent} on the board`;
      button.addEventListener("click", () => {
        this.#chooseStart(Number(start.dataset.key), Number(finish.dataset.key));
        this.finishChoice.focus({ preventScroll: true });
        this.panels.outcome.scrollIntoView();
      });
      verdict.replaceChildren(button);
    }
  }

  /** Without a `hole`, prefers a solvable finish, and among those the start's own hole. */
  #chooseStart(index, hole) {
    const { starts, pairs, symmetries, holes } = this.data;
    const start = (this.start = starts[index]);
    const finishes = [
      ...start.finishes.map(([at, id, symmetry]) => [at, { ...pairs[id], id, image: symmetries[symmetry] }]),
      ...start.refuted.map((at) => [at, { verdict: "impossible", reason: "class" }]),
    ].sort(([a], [b]) => a - b);
    this.finishes = new Map(finishes);
    this.startChoice.value = index;
    this.startBoard.choose(start.vacant);
    showFacts(this.panels.start, start.facts);
    this.finishChoice.replaceChildren(...finishes.map(([at, { verdict }]) => new Option(`${holes[at]}: ${verdict}`, at)));
    const dullness = ([at, pair]) => (pair.values ? 0 : pair.id ? 2 : 4) + (start.vacant.includes(at) ? 0 : 1);
    this.#chooseFinish(hole ?? finishes[cheapest(finishes.map(dullness))]?.[0]);
  }

  #chooseFinish(hole) {
    this.finish = hole;
    this.finishChoice.value = hole;
    const pair = this.finishes.get(hole);
    this.#paintFinishes();
    showFacts(this.panels.finish, (pair?.values ?? []).map(({ text }, index) => [this.data.measures[index].title, text]));
    this.panels.outcome.hidden = !pair;
    if (pair) this.#showOutcome(pair);
    this.#showLevels(pair?.id, this.start.id);
  }

  #paintFinishes() {
    const index = Number(this.measureChoice.value);
    const measure = this.data.measures[index];
    this.finishBoard.paint((hole) => {
      const pair = this.finishes.get(hole);
      if (!pair) return { classes: "idle", description: "not analysed" };
      if (pair.reason) return { classes: "impossible", value: "×", description: `impossible by ${pair.reason}` };
      if (!pair.values) return { classes: "unknown", value: "?", description: "unknown" };
      if (!measure) return { classes: "heat4", value: "✓", description: "solvable" };
      const reading = pair.values[index];
      return { classes: reading.class, value: reading.brief, description: `solvable; ${measure.title}: ${reading.text}` };
    });
    this.finishBoard.choose([this.finish]);

    const ramp = this.panels.finish.querySelector(".ramp");
    ramp.hidden = !measure?.range;
    [ramp.firstChild.textContent, ramp.lastChild.textContent] = measure?.range ?? ["", ""];
    const scale = measure?.range && measure.logarithmic ? ", on a logarithmic scale" : "";
    const marks = [["✓", "solvable"], ["×", "impossible"], ["?", "unknown"]]
      .filter(([mark]) => this.finishBoard.holes.some((node) => node.lastChild.textContent === mark))
      .map(([mark, meaning]) => `${mark} is ${meaning}.`);
    const subject = `${measure?.title ?? "Verdict"} for each finish of ${this.start.name}${scale}.`;
    this.panels.finish.querySelector(".legend").textContent = [subject, ...marks].join(" ");
  }

  #showOutcome(pair) {
    const { outcomeBoard: board, finish, start: { vacant, name }, data: { holes } } = this;
    const verdict = pair.reason ? `impossible by ${pair.reason}` : pair.verdict;
    this.panels.outcome.querySelector(".heading b").textContent = `3. ${name} → ${holes[finish]} is ${verdict}`;
    let paragraphs = [];
    if (pair.verdict === "solvable") {
      this.player.load(vacant, finish, this.#solution(pair));
    } else {
      this.player.close();
      paragraphs = this.#explain(pair);
      board.mark("vacant", vacant);
      board.mark("chosen", [finish]);
    }
    this.panels.outcome.querySelector("figcaption").replaceChildren(...paragraphs.map((text) => element("p", text)));
  }

  /** The solution of the distinct pair, as the page prints it, mapped onto this image of the pair. */
  #solution({ id, image }) {
    const text = this.article.querySelector(`[data-pair="${id}"]`).textContent;
    const path = (move) => move.split("-").map((name) => image[this.data.holes.indexOf(name)]);
    return text ? text.split(", ").map(path) : [];
  }

  #explain({ reason, weights, image, stopped }) {
    const { outcomeBoard: board, finish, start: { vacant } } = this;
    if (reason === "class") return explainClass(board, vacant, finish);
    if (weights) return explainPagoda(board, vacant, finish, weights.map((_, hole) => weights[image.indexOf(hole)]));
    const text = reason
      ? "Every line of play was followed until it was lost, and none leaves a single peg in this hole."
      : `The run ${stopped} before it found a solution or a proof. The pair may or may not be solvable.`;
    return explainInWords(board, vacant, text);
  }

  /** Shows the first of these views that the analysis has. */
  #showLevels(...ids) {
    const views = [...this.article.querySelectorAll("[data-view]")];
    const id = ids.find((each) => views.some((view) => view.dataset.view === each));
    if (!id) return;
    this.levelChoice.value = id;
    views.forEach((view) => view.classList.toggle("shown", view.dataset.view === id));
  }
}

document.querySelectorAll("article").forEach((article) => new Explorer(article));

