// A chart and a table of counts by number of pegs, for the chosen start or pair.

class Chart {
  constructor(section) {
    this.section = section;
    this.breakdowns = JSON.parse(section.querySelector("script").textContent);
    this.menus = section.querySelector(".menus");
    this.menus.hidden = false;
  }

  has(id) {
    return id in this.breakdowns;
  }

  /** Shows the counts of `subject`, which it shares with the distinct start or pair `id`, and `note` above them. */
  show(id, subject, note = "") {
    const breakdown = this.breakdowns[id];
    const isImage = breakdown && breakdown.subject !== subject;
    const image = isImage && `The figures for ${subject} are those for ${breakdown.subject}, of which it is a symmetric image.`;
    this.section.querySelector(".note").textContent = [note, image].filter(Boolean).join(" ");
    this.section.querySelector(".beside").hidden = !breakdown;
    for (const curve of this.section.querySelectorAll("[data-series]")) {
      curve.setAttribute("d", breakdown?.curves[curve.dataset.series] ?? "");
    }
    const { topic, titles = [], rows = [] } = breakdown ?? {};
    this.#fillTable(breakdown ? `${topic} for ${subject}.` : "", titles, rows);
  }

  #fillTable(caption, titles, rows) {
    const table = this.section.querySelector("table");
    const row = (cells) => element("tr", ...cells);
    this.section.querySelector(".caption").textContent = table.parentElement.ariaLabel = caption;
    table.tHead.replaceChildren(row(titles.map((title) => Object.assign(element("th", title), { scope: "col" }))));
    table.tBodies[0].replaceChildren(...rows.map((cells) => row(cells.map((text) => figureElement("td", text)))));
    prepareTables(table);
  }
}

