// One analysis. A single choice of start, finish, measure and game decides all that its boards, menus and charts show.

/** The "measure" that colours the finishes by their verdicts alone. */
const VERDICT = "verdict";

function showFacts(panel, facts) {
  const fact = ([term, text]) => element("div", element("dt", term), figureElement("dd", text));
  panel.querySelector(".facts").replaceChildren(...facts.map(fact));
}

class Explorer {
  /** `onChoice(explorer, isJump)` is called when the reader chooses; `isJump` if that moves to another part of the page. */
  constructor(article, onChoice) {
    this.article = article;
    this.onChoice = onChoice;
    const data = (this.data = JSON.parse(article.querySelector(".explorer-data").textContent));
    this.panels = { start: article.querySelector(".panel.start"), finish: article.querySelector(".panel.finish") };
    this.startBoard = new Board(this.panels.start.querySelector("svg"), data);
    this.finishBoard = this.startBoard.copy(this.panels.finish.querySelector(".stage"), "Finishes of the chosen start");
    this.outcome = new Outcome(article, this.startBoard);
    this.levels = this.#chart(".levels", ["Start", "Finish"]);
    this.endings = this.#chart(".endings", ["Start"]);

    const menus = (name) => [...article.querySelectorAll(`.${name}-choice`)];
    this.menus = { start: menus("start"), finish: menus("finish"), measure: article.querySelector(".measure") };
    this.menus.start.forEach((menu) => menu.append(...data.starts.map((start, index) => new Option(start.name, index))));
    this.menus.measure.append(new Option("Verdict", VERDICT), ...data.measures.map(({ title, name }) => new Option(title, name)));
    this.menus.measure.parentElement.hidden = data.measures.length === 0;
    this.#listen();
    this.#linkTable();
    article.querySelector(".explorer").classList.add("live");
    article.querySelectorAll(".panel, .start .control").forEach((node) => (node.hidden = false));
    this.reset();
  }

  /** Goes back to the choice that the report opens with. */
  reset() {
    const { featured, measures } = this.data;
    this.#show({ ...featured, measure: measures.find(({ range }) => range)?.name ?? VERDICT });
  }

  /** The choice in the names that the page's address has. */
  address() {
    const { start, finish, measure, game } = this.choice;
    const names = { start: this.data.starts[start].name, finish: this.data.holes[finish], measure, game };
    return Object.entries({ board: this.article.dataset.board, ...names }).filter(([, name]) => name);
  }

  /** Shows what `address` names. Returns the parts of it that this analysis does not have. */
  restore(address) {
    const { starts, holes, measures } = this.data;
    const lacking = [];
    const find = (key, names) => {
      // An address that was typed has its "+" read as a space.
      const wanted = address.get(key)?.replaceAll(/[ ,]/g, "+");
      const index = names.indexOf(names.includes(wanted) ? wanted : wanted?.toLowerCase());
      if (index < 0 && address.has(key)) lacking.push(`${key} ${address.get(key)}`);
      return index < 0 ? undefined : index;
    };
    this.reset();
    const start = find("start", starts.map(({ name }) => name)) ?? this.choice.start;
    const finishes = this.#finishesOf(start);
    const finish = find("finish", holes.map((name, hole) => finishes.has(hole) && name));
    const measureNames = [VERDICT, ...measures.map(({ name }) => name)];
    const measure = measureNames[find("measure", measureNames)] ?? this.choice.measure;
    const game = address.get("game") ?? undefined;
    this.#show({ start, finish, measure, game });
    if (game && game !== this.outcome.menu.value) {
      lacking.push(`game ${game}`);
      this.choice.game = undefined;
    }
    return lacking;
  }

  /** The chart in this section, if it has one, with a copy of each of these menus. */
  #chart(selector, titles) {
    const section = this.article.querySelector(`${selector}:has(.chart)`);
    const chart = section && new Chart(section);
    for (const title of chart ? titles : []) {
      const menu = Object.assign(element("select"), { className: `${title.toLowerCase()}-choice`, autocomplete: "off" });
      chart.menus.appendChild(element("label", `${title} `)).append(menu);
    }
    return chart;
  }

  #listen() {
    this.startBoard.onChoose((hole) => {
      const containing = ({ vacant }) => (vacant.includes(hole) ? vacant.length : Infinity);
      const start = cheapest(this.data.starts.map(containing));
      if (start >= 0) this.#choose({ start, finish: undefined });
    });
    this.finishBoard.onChoose((finish) => this.finishes.has(finish) && this.#choose({ finish }));
    const onChange = (menu, change) => menu.addEventListener("change", () => this.#choose(change(menu.value)));
    this.menus.start.forEach((menu) => onChange(menu, (start) => ({ start: Number(start), finish: undefined })));
    this.menus.finish.forEach((menu) => onChange(menu, (finish) => ({ finish: Number(finish) })));
    onChange(this.menus.measure, (measure) => ({ measure }));
    onChange(this.outcome.menu, (game) => ({ game }));
  }

  /** Makes each verdict in the table of pairs a button that shows the pair on the board. */
  #linkTable() {
    for (const { cells: [start, finish, , verdict] } of this.article.querySelectorAll(".pairs tbody tr")) {
      const button = element("button", verdict.textContent);
      button.title = `Show ${start.textContent} → ${finish.textContent} on the board`;
      button.addEventListener("click", () => {
        this.#choose({ start: Number(start.dataset.key), finish: Number(finish.dataset.key) }, true);
        this.outcome.reveal();
      });
      verdict.replaceChildren(button);
    }
  }

  /** A game belongs to its start or pair, so a new finish shows its own solution or proof. */
  #choose(change, isJump = false) {
    this.#show({ ...this.choice, ...("finish" in change && { game: undefined }), ...change });
    this.onChoice(this, isJump);
  }

  /** The pairs of a start, by their finishing hole. */
  #finishesOf(index) {
    const { starts, pairs, symmetries } = this.data;
    const open = starts[index].finishes.map(([hole, id, symmetry]) => [hole, { ...pairs[id], id, image: symmetries[symmetry] }]);
    const refuted = starts[index].refuted.map((hole) => [hole, { verdict: "impossible", reason: "class" }]);
    return new Map([...open, ...refuted].sort(([a], [b]) => a - b));
  }

  /** A choice with no finish gets a solvable one if there is one, and among those the start's own hole. */
  #show(choice) {
    const { starts, holes, facts } = this.data;
    const start = starts[choice.start];
    const finishes = [...(this.finishes = this.#finishesOf(choice.start))];
    const rank = ([hole, pair]) => (pair.marks ? 0 : pair.id ? 2 : 4) + (start.vacant.includes(hole) ? 0 : 1);
    const finish = choice.finish ?? finishes[cheapest(finishes.map(rank))]?.[0];
    const pair = this.finishes.get(finish);
    const before = this.choice ?? {};
    this.choice = { ...choice, finish };

    for (const menu of this.menus.start) menu.value = choice.start;
    for (const menu of this.menus.finish) {
      menu.replaceChildren(...finishes.map(([hole, { verdict }]) => new Option(`${holes[hole]}: ${verdict}`, hole)));
      menu.value = finish;
    }
    this.menus.measure.value = choice.measure;
    this.startBoard.choose(start.vacant);
    showFacts(this.panels.start, start.facts);
    this.#paintFinishes(start);
    showFacts(this.panels.finish, (pair?.facts ?? []).map((text, index) => [facts[index], text]));
    // Another measure alone leaves a game where it was.
    if (["start", "finish", "game"].some((key) => before[key] !== this.choice[key])) {
      this.outcome.show(start, finish, pair, choice.game);
    }
    this.#showLevels(start, `${start.name} → ${holes[finish]}`, pair);
    const subject = `start ${start.name}`;
    this.endings?.show(start.id, subject, this.endings.has(start.id) ? "" : `The games of ${subject} were not counted.`);
  }

  #paintFinishes(start) {
    const index = this.data.measures.findIndex(({ name }) => name === this.choice.measure);
    const measure = this.data.measures[index];
    this.finishBoard.paint((hole) => {
      const pair = this.finishes.get(hole);
      if (!pair) return { classes: "idle", value: "–", description: "not analysed" };
      if (pair.reason) return { classes: "impossible", value: "×", description: `impossible by ${pair.reason}` };
      if (!pair.marks) return { classes: "unknown", value: "?", description: "unknown" };
      if (!measure) return { classes: "heat4", value: "✓", description: "solvable" };
      const [classes, value] = pair.marks[index];
      const exactly = pair.facts[this.data.facts.indexOf(measure.title)];
      return { classes, value, description: `solvable; ${measure.title}: ${exactly}` };
    });
    this.finishBoard.choose([this.choice.finish]);

    const ramp = this.panels.finish.querySelector(".ramp");
    ramp.hidden = !measure?.range;
    [ramp.firstChild.textContent, ramp.lastChild.textContent] = measure?.range ?? ["", ""];
    const scale = measure?.range && measure.logarithmic ? ", on a logarithmic scale" : "";
    const meanings = {
      "✓": measure ? "✓ is solvable, but its figure is unknown or not measured." : "✓ is solvable.",
      "×": "× is impossible.",
      "?": "? is unknown.",
      "–": "A hole with a dash was not analysed.",
    };
    const isUsed = (mark) => this.finishBoard.holes.some((node) => node.lastChild.textContent === mark);
    const marks = Object.keys(meanings).filter(isUsed).map((mark) => meanings[mark]);
    const isRange = (pair) => measure && /\d–|[≤≥]/.test(pair.marks?.[index][1]);
    if ([...this.finishes.values()].some(isRange)) marks.push("A range holds a figure that is not yet proved.");
    const subject = `${measure?.title ?? "Verdict"} for each finish of ${start.name}${scale}.`;
    this.panels.finish.querySelector(".legend").textContent = [subject, ...marks].join(" ");
  }

  /** A pair with no winning positions to show gets those that its start can reach, or else only a note. */
  #showLevels(start, name, pair) {
    if (this.levels?.has(pair?.id)) return this.levels.show(pair.id, name);
    const note = pair?.reason
      ? `${name} is impossible, so no position is winning.`
      : `The winning positions of ${name} were not counted by level.`;
    this.levels?.show(start.id, `start ${start.name}`, note);
  }
}

