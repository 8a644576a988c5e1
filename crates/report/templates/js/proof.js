// Why a pair is not solvable. Each function paints the board and returns paragraphs of text.

const MARKS = "A dashed ring is empty at first; the finish has a heavy ring.";

const parity = (number) => (number % 2 ? "odd" : "even");

function pegsOf(board, vacant) {
  return [...board.data.holes.keys()].filter((hole) => !vacant.includes(hole));
}

/** The classical three-colour argument where it applies, and else a set of holes of fixed parity. */
function explainClass(board, vacant, finish) {
  const { holes, stripes, shadings } = board.data;
  const pegs = pegsOf(board, vacant);
  const jumps = pegs.length - 1;
  const tally = (colours, some, colour) => some.filter((hole) => Number(colours[hole]) === colour).length;

  for (const colours of stripes) {
    const [first, last] = [pegs, [finish]].map((some) => [0, 1, 2].map((colour) => tally(colours, some, colour)));
    if (first.every((count, colour) => (count + jumps) % 2 === last[colour])) continue;
    const letter = (hole) => "ABC"[colours[hole]];
    board.paint((hole) => ({ classes: `colour${colours[hole]}`, value: letter(hole), description: `colour ${letter(hole)}` }));
    return [
      "Every jump touches one hole of each colour, so it turns each colour’s number of pegs from odd to even or back.",
      `The start has ${first[0]} pegs on A, ${first[1]} on B and ${first[2]} on C. After the ${counted(jumps, "jump")} that leave one peg, ` +
        `these numbers must be ${first.map((count) => parity(count + jumps)).join(", ")}. ` +
        `But a peg in ${holes[finish]} makes them ${last.join(", ")}.`,
      MARKS,
    ];
  }

  const colours = shadings.find((each) => tally(each, pegs, 1) % 2 !== tally(each, [finish], 1));
  const [dark, light] = [{ classes: "colour1", value: "A", description: "marked A" }, { classes: "empty", description: "unmarked" }];
  board.paint((hole) => (colours[hole] === "1" ? dark : light));
  const first = tally(colours, pegs, 1);
  return [
    "Every jump touches two of the holes marked A, or none, so the number of pegs in them stays odd or stays even.",
    `The start has ${first} there, which is ${parity(first)}. A last peg in ${holes[finish]} makes it ${tally(colours, [finish], 1)}.`,
    MARKS,
  ];
}

/** `weights` are decimal strings. */
function explainPagoda(board, vacant, finish, weights) {
  const shade = (weight) => (weight < 0 ? "negative" : weight > 0 ? "heat1" : "impossible");
  board.paint((hole) => ({ classes: shade(Number(weights[hole])), value: weights[hole], description: `weight ${weights[hole]}` }));
  const total = pegsOf(board, vacant).reduce((sum, hole) => sum + BigInt(weights[hole]), 0n);
  return [
    "In every jump, the two holes that lose a peg weigh at least as much as the hole that gains one, so the total under the pegs never rises.",
    `The start totals ${total}, but a last peg in ${board.data.holes[finish]} would total ${weights[finish]}.`,
    MARKS,
  ];
}

/** For a verdict that has nothing to draw but the problem itself. */
function explainInWords(board, vacant, text) {
  board.paint((hole) => (vacant.includes(hole) ? { classes: "empty", description: "empty" } : { classes: "peg", description: "peg" }));
  return [text, MARKS];
}

